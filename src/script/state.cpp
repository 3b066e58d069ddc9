#include "script/state.hpp"

#include <algorithm>
#include <cstdlib>
#include <lua.hpp>
#include <ranges>
#include <utility>

#include "base/error.hpp"
#include "script/value.hpp"

namespace tripod::script {
namespace {

constexpr int hook_interval = 1000;
constexpr int native_stack_slots = 64;
constexpr int deepest_caller = 32;

/// Comes before each of Lua's blocks.
struct alignas(std::max_align_t) Header {
  std::uint64_t serial;
};

State& state_of(lua_State* lua) { return **static_cast<State**>(lua_getextraspace(lua)); }

}  // namespace

Value Arguments::operator[](int position) const {
  return position <= count_ ? Value(*state_, position) : Value(*state_);
}

State::Scope::Scope(State& state) : lua_(state.lua()), top_(lua_gettop(lua_)) {}
State::Scope::~Scope() { lua_settop(lua_, top_); }

State::State(const Options& options) : options_(options) {
  main_ = running_ = lua_newstate(allocate, this, 0);
  if (!main_) throw std::bad_alloc();
  *static_cast<State**>(lua_getextraspace(main_)) = this;
  lua_checkstack(main_, native_stack_slots);
  luaL_openselectedlibs(main_, LUA_GLIBK | LUA_COLIBK | LUA_MATHLIBK | LUA_STRLIBK | LUA_TABLIBK | LUA_UTF8LIBK, 0);

  // The message handler moves the blame for an error from the sandbox's wrappers to their caller.
  bindings_.push_back({"", [this](const Arguments& error) {
                         std::string_view text = error[1].is_text() ? error[1].text() : "error() was given no message";
                         if (text.starts_with("sandbox:"))
                           text.remove_prefix(text.find(' ') + 1);
                         else if (text.contains(".lua:"))
                           return 1;
                         return push(*this, where() + std::string(text));
                       }});
}

State::~State() { lua_close(main_); }

void* State::allocate(void* state, void* block, std::size_t old_size, std::size_t size) {
  State& self = *static_cast<State*>(state);
  Header* header = block ? static_cast<Header*>(block) - 1 : nullptr;
  const std::size_t held = block ? sizeof(Header) + old_size : 0;
  if (size == 0) {
    std::free(header);
    self.bytes_ -= held;
    return nullptr;
  }
  const std::size_t wanted = sizeof(Header) + size;
  if (self.in_lua_ && wanted > held && self.bytes_ + (wanted - held) > self.options_.memory_limit) return nullptr;
  auto* resized = static_cast<Header*>(std::realloc(header, wanted));
  if (!resized) return nullptr;
  if (!block) resized->serial = ++self.allocations_;
  self.bytes_ += wanted - held;
  return resized + 1;
}

std::uint64_t State::serial_of(const void* table_or_function) {
  return (static_cast<const Header*>(table_or_function) - 1)->serial;
}

void State::out_of_memory() const {
  fail("scripts need more than their limit of {} MiB of memory", options_.memory_limit >> 20);
}

void State::reserve(std::size_t bytes) {
  if (bytes_ + bytes > options_.memory_limit) lua_gc(running_, LUA_GCCOLLECT);
  if (bytes_ + bytes > options_.memory_limit) out_of_memory();
  bytes_ += bytes;
}

bool State::must_stop() {
  if (stop_) return true;
  if (instructions_ > options_.instruction_limit) {
    stop_.emplace(ErrorCode::bad_input, formatted("{}stopped at the limit of {} instructions: is this an endless loop?",
                                                  where(), options_.instruction_limit));
  } else if (options_.deadline && std::chrono::steady_clock::now() > *options_.deadline) {
    stop_.emplace(ErrorCode::device, where() + "the script was still running at the time-out");
  }
  return stop_.has_value();
}

void State::on_instructions(lua_State* lua, lua_Debug* /*event*/) {
  State& self = state_of(lua);
  self.spend(hook_interval);
  lua_State* outer = std::exchange(self.running_, lua);
  const bool stop = self.must_stop();
  self.running_ = outer;
  // Once stopped, every instruction raises, so catching the error gains a script nothing.
  lua_sethook(lua, on_instructions, LUA_MASKCOUNT, stop ? 1 : hook_interval);
  if (stop) luaL_error(lua, "stopped");
}

Value State::call(int arguments) {
  if (depth_ == 0) {
    instructions_ = 0;
    stop_.reset();
    lua_sethook(main_, on_instructions, LUA_MASKCOUNT, hook_interval);
  }
  lua_Debug callee;
  lua_pushvalue(running_, -arguments - 1);
  lua_getinfo(running_, ">S", &callee);
  const int handler = lua_gettop(running_) - arguments;
  lua_pushlightuserdata(running_, &bindings_.front());
  lua_pushcclosure(running_, on_native, 1);
  lua_insert(running_, handler);

  ++depth_;
  in_lua_ = true;
  const int status = lua_pcall(running_, arguments, 1, handler);
  in_lua_ = false;
  --depth_;

  lua_remove(running_, handler);
  if (stop_) throw Error(*stop_);
  if (status == LUA_ERRMEM) with_context(callee.short_src, [this] { out_of_memory(); });
  const Value result = Value::top(*this);
  if (status != LUA_OK) fail("{}", result.is_text() ? result.text() : "the script failed");
  return result;
}

void State::compile(std::string_view text, const std::string& chunk) {
  in_lua_ = true;
  const int status = luaL_loadbufferx(running_, text.data(), text.size(), chunk.c_str(), "t");
  in_lua_ = false;
  if (status == LUA_ERRMEM) out_of_memory();
  if (status == LUA_OK) return;
  const std::string_view message = Value::top(*this).text();
  if (text.starts_with(LUA_SIGNATURE)) fail("{}: scripts must be Lua source, not bytecode", chunk.substr(1));
  fail("{}", message);
}

/// Returns the count of results, or -1 with a message on the stack.
int State::run(const Binding& binding) {
  try {
    const Arguments arguments(*this, lua_gettop(running_));
    if (!lua_checkstack(running_, native_stack_slots)) fail("stack overflow");
    // A coroutine may end before its first hook.
    if (must_stop()) fail("stopped");
    // What natives allocate is never refused, so it is settled here.
    reserve(0);
    return binding.native(arguments);
  } catch (const std::exception& error) {
    lua_settop(running_, 0);
    push(*this, formatted("{}{}{}{}", where(), binding.name, binding.name.empty() ? "" : ": ", error.what()));
    return &binding == &bindings_.front() ? 1 : -1;
  }
}

int State::on_native(lua_State* lua) {
  State& self = state_of(lua);
  lua_State* outer = std::exchange(self.running_, lua);
  self.in_lua_ = false;
  const int results = self.run(*static_cast<const Binding*>(lua_touserdata(lua, lua_upvalueindex(1))));
  self.in_lua_ = true;
  self.running_ = outer;
  return results < 0 ? lua_error(lua) : results;
}

void State::push_native(std::string name, Native native) {
  lua_pushlightuserdata(running_, &bindings_.emplace_back(std::move(name), std::move(native)));
  lua_pushcclosure(running_, on_native, 1);
}

void State::define(std::string_view path, Native native) {
  const Scope scope(*this);
  lua_pushglobaltable(running_);
  std::string_view rest = path;
  for (std::size_t dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
    luaL_getsubtable(running_, -1, std::string(rest.substr(0, dot)).c_str());
    rest.remove_prefix(dot + 1);
  }
  push(*this, rest);
  push_native(std::string(path), std::move(native));
  lua_rawset(running_, -3);
}

int State::on_collect(lua_State* lua) {
  auto* object = static_cast<Object*>(lua_touserdata(lua, 1));
  state_of(lua).bytes_ -= std::exchange(object->bytes, 0);
  object->value.reset();
  return 0;
}

void State::push_metatable(const char* kind) {
  if (!luaL_newmetatable(running_, kind)) return;
  lua_pushcfunction(running_, on_collect);
  lua_setfield(running_, -2, "__gc");
  lua_pushstring(running_, kind);
  lua_setfield(running_, -2, "__metatable");
}

void State::push_object(const char* kind, std::any value, std::size_t bytes) {
  reserve(bytes);
  if (bytes > 0) lua_gc(running_, LUA_GCSTEP, bytes);
  void* memory = lua_newuserdatauv(running_, sizeof(Object), 0);
  new (memory) Object{std::move(value), ++allocations_, bytes};
  push_metatable(kind);
  lua_setmetatable(running_, -2);
}

std::vector<Location> State::callers() const {
  std::vector<Location> found;
  lua_Debug frame;
  for (int level = 0; level < deepest_caller && lua_getstack(running_, level, &frame); ++level) {
    lua_getinfo(running_, "Sl", &frame);
    if (frame.source[0] == '@') found.push_back({{frame.source, frame.srclen}, frame.currentline});
  }
  return found;
}

/// "file:line: " of the user's innermost line, or failing that of a shipped one.
std::string State::where() const {
  const std::vector<Location> stack = callers();
  if (stack.empty()) return "";
  const auto users =
      std::ranges::find_if(stack, [](const Location& at) { return !at.chunk.starts_with(shipped_chunk); });
  const Location& at = users == stack.end() ? stack.front() : *users;
  return formatted("{}:{}: ", at.chunk.substr(1), at.line);
}

}  // namespace tripod::script
