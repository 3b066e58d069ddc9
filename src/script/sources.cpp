#include "script/sources.hpp"

#include <algorithm>
#include <lua.hpp>

#include "base/confinement.hpp"
#include "base/file.hpp"
#include "scene/load.hpp"

namespace tripod {
std::optional<std::string_view> shipped_feature(std::string_view relative_path);
}

namespace tripod::script {
namespace {

constexpr std::string_view shipped_prefix = shipped_chunk.substr(1);

std::string module_file(std::string_view name) {
  std::string file(name);
  if (name.ends_with(".lua")) return file;
  if (!name.contains('/')) std::ranges::replace(file, '.', '/');
  return file + ".lua";
}

}  // namespace

Sources::Sources(State& state, const Options& options) : state_(state), options_(options) {
  state.define("require", [this](const Arguments& given) { return require(given[1].text()); });
}

const Source& Sources::read(const std::filesystem::path& path, const std::filesystem::path& root) {
  const std::string name = (path.string().starts_with('@') ? "./" : "") + path.string();
  if (const auto known = sources_.find(name); known != sources_.end()) return known->second;
  const Blob bytes = read_file(path);
  std::string_view text = text_of(bytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.contains('\0') && !text.starts_with(LUA_SIGNATURE)) fail("{}: not UTF-8 text: save it as UTF-8", name);
  state_.reserve(text.size());
  note(path);
  return sources_[name] = {name, std::string(text), path, root};
}

const Source& Sources::open(const std::filesystem::path& path) {
  return read(path, std::filesystem::absolute(path).parent_path());
}

const Source* Sources::find_shipped(const std::filesystem::path& path) {
  const std::string relative = path.lexically_normal();
  const auto text = shipped_feature(relative);
  if (!text) return nullptr;
  const std::string name = std::string(shipped_prefix) + relative;
  return &sources_.try_emplace(name, name, std::string(*text), relative).first->second;
}

const Source& Sources::open_beside_caller(std::string_view relative) {
  const Source& from = caller();
  if (!from.shipped()) return read(resolve(relative), from.root);
  const Source* found = find_shipped(from.path.parent_path() / relative);
  if (!found) fail("\"{}\" is not shipped", relative);
  return *found;
}

std::filesystem::path Sources::resolve(std::string_view relative) const {
  const Source& from = caller();
  if (from.shipped()) fail("a shipped feature reads no files");
  if (relative.contains('\0')) fail("a file's name cannot hold a zero byte");
  std::string typed(relative);
  std::ranges::replace(typed, '\\', '/');
  std::filesystem::path path = from.path.parent_path() / typed;
  if (!is_inside(path, from.root) && (options_.asset_root.empty() || !is_inside(path, options_.asset_root)))
    fail("\"{}\" is outside the script's folder (--asset-root widens what it may read)", relative);
  check_reachable(path);
  return path;
}

scene::Scene Sources::load_model(const std::filesystem::path& path, const scene::LoadOptions& options) {
  const std::string key = formatted("{:?} {:?} {:?}", path.string(), options.scene, options.variant);
  scene::Scene model = models_ && models_->contains(key) ? models_->at(key) : scene::load_model(path, options);
  if (models_) models_->try_emplace(key, model);
  files_.insert_range(model.files);
  return model;
}

const Source& Sources::source_of(const Location& location) const {
  return sources_.at(std::string(location.chunk.substr(1)));
}

const Source& Sources::caller() const {
  const std::vector<Location> stack = state_.callers();
  if (stack.empty()) fail("this must be called from a script's own function");
  return source_of(stack.front());
}

Sources::Outcome Sources::run(const Source& source) {
  lua_State* lua = state_.lua();
  const Value globals = Table(state_).value();
  Table inherit(state_);
  lua_pushglobaltable(lua);
  inherit.take("__index");
  lua_setmetatable(lua, globals.index());

  state_.compile(source.text, "@" + source.name);
  globals.push();
  lua_setupvalue(lua, -2, 1);
  return {globals, state_.call(0)};
}

const Source& Sources::find_module(std::string_view name) {
  if (!name.starts_with(shipped_prefix)) return open_beside_caller(module_file(name));
  const Source* found = find_shipped(module_file(name.substr(shipped_prefix.size())));
  if (!found) fail("no module \"{}\" is shipped", name);
  return *found;
}

int Sources::require(std::string_view name) {
  const Source& source = find_module(name);
  const auto [module, is_new] = modules_.try_emplace(&source);
  if (!is_new && !module->second) fail("\"{}\" requires itself, or failed earlier", name);
  if (is_new) {
    if (run(source).result.is_nil()) push(state_, true);
    module->second = Value::top(state_).keep();
  }
  return push(state_, module->second);
}

}  // namespace tripod::script
