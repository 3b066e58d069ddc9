#include "script/features.hpp"

#include <algorithm>

#include "base/file.hpp"
#include "script/suggest.hpp"

namespace tripod::script {
namespace {

/// Pushes a copy of `defaults` overlaid with `given`, which may hold only the same names. Either may be nil.
int push_options(State& state, const Value& given, const Value& defaults) {
  Table options(state);
  Fields fields;
  if (!defaults.is_nil()) {
    defaults.each_field([&](std::string_view name, Value fallback) {
      options.set(name, fallback);
      fields.push_back({name, [&options, name, numeric = fallback.is_number()](Value value) {
                          if (numeric) value.number();
                          options.set(name, value);
                        }});
    });
  }
  std::ranges::sort(fields, {}, &Field::name);
  read_fields(given, fields);
  return 1;
}

}  // namespace

Features::Features(State& state, Sources& sources, Registry& registry, FrameBuilder& builder)
    : state_(state), sources_(sources), registry_(registry), builder_(builder) {
  for (const std::string_view path : {"renderer.addFeature", "scene.feature"})
    state.define(path, [this](const Arguments& given) { return add_from_script(given[1], given[2]); });
  state.define("renderer.options", [this](const Arguments& given) { return push_options(state_, given[1], given[2]); });
}

const Source& Features::shipped(std::string_view name) {
  const std::vector<std::string_view> names{TRIPOD_FEATURE_NAMES};
  if (!std::ranges::contains(names, name))
    fail("{}; the name of a feature's own file ends in .lua", unknown_name("feature", name, names));
  return *sources_.find_shipped(std::string(name) + ".lua");
}

void Features::add(const std::filesystem::path& file_or_name) {
  const State::Scope scope(state_);
  const bool is_file = lower_extension(file_or_name) == ".lua";
  add(is_file ? sources_.open(file_or_name) : shipped(file_or_name.string()), Value(state_));
}

void Features::add(const Source& source, const Value& parameters) {
  if (!loading_.insert(&source).second) fail("{} adds itself, or failed earlier", source.name);
  const auto [globals, result] = sources_.run(source);
  loading_.erase(&source);
  with_context(source.name, [&] {
    if (!result.is_nil() && !result.is_table()) result.reject("the script to return a table, or nothing");
    const Value hooks = result.is_nil() ? Table(state_).value() : result;
    for (const std::string_view name : {"update", "render"})
      if (hooks[name].is_nil() && globals[name].is_function()) Table(state_, hooks).set(name, globals[name]);
    add_hooks(hooks, parameters, source.shipped());
  });
}

int Features::add_from_script(const Value& feature, const Value& parameters) {
  if (feature.is_table()) {
    add_hooks(feature, parameters, sources_.caller().shipped());
  } else {
    const std::string_view name = feature.text();
    add(lower_extension(name) == ".lua" ? sources_.open_beside_caller(name) : shipped(name), parameters);
  }
  return push(state_, features_.back().parameters);
}

void Features::add_hooks(const Value& table, const Value& parameters, bool shipped) {
  check_room(features_.size(), "features");
  Feature feature{.shipped = shipped};
  read_fields(table, {{"render", [&](Value value) { feature.render = value.keep_function(); }},
                      {"update", [&](Value value) { feature.update = value.keep_function(); }},
                      {"parameters", read_elsewhere},
                      {"name", read_elsewhere},
                      {"description", read_elsewhere}});
  with_context("parameters", [&] { push_options(state_, parameters, table["parameters"]); });
  feature.parameters = Value::top(state_).keep();
  features_.push_back(feature);
}

// Hooks may add features, so these loops hold no iterator.
void Features::update(const FrameTime& time) {
  for (std::size_t index = 0; index < features_.size(); ++index) {
    if (!features_[index].update) continue;
    const State::Scope scope(state_);
    push(state_, features_[index].update);
    push(state_, time.frame == 0 ? 0.0 : time.step);
    push(state_, time.time);
    push(state_, time.frame);
    state_.call(3);
  }
}

void Features::render(Reference hook, Reference parameters, const Value& context) {
  if (!hook) return;
  const State::Scope scope(state_);
  Table(state_, context).set("parameters", parameters);
  registry_.hook = hook;
  push(state_, hook);
  context.push();
  state_.call(1);
  registry_.hook = {};
}

graph::Frame Features::declare(const FrameContext& context) {
  const State::Scope scope(state_);
  builder_.begin(context);
  const Value table = builder_.push_context();
  for (std::size_t index = 0; index < features_.size(); ++index)
    render(features_[index].render, features_[index].parameters, table);
  for (const std::uint32_t channel : std::set(std::from_range, context.selection.channels))
    render(registry_.views().at(channel).render, {}, table);
  return builder_.finish();
}

bool Features::stateful() const {
  const auto feature_may_count = [](const Feature& each) { return each.update || (each.render && !each.shipped); };
  const auto view_may_count = [](const auto& each) { return each.selected && each.render && !each.shipped; };
  return std::ranges::any_of(features_, feature_may_count) || std::ranges::any_of(registry_.views(), view_may_count) ||
         builder_.has_pending_work();
}

}  // namespace tripod::script
