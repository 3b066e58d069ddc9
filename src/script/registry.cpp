#include "script/registry.hpp"

#include <algorithm>
#include <lua.hpp>

#include "base/format.hpp"
#include "graph/names.hpp"
#include "script/suggest.hpp"

namespace tripod::script {
namespace {

/// One number for all four channels, or up to four. Unlike other numbers these may be infinite.
Setter clear_value(State& state, std::array<float, 4>& place) {
  return [&](Value value) {
    const auto level = [&](const Value& item) {
      return static_cast<float>(item.is_number() ? lua_tonumber(state.lua(), item.index()) : item.number());
    };
    if (!value.is_table()) return place.fill(level(value));
    std::size_t channel = 0;
    value.each_item([&](Value item) {
      if (channel == place.size()) fail("expected at most 4 numbers");
      place[channel++] = level(item);
    });
  };
}

}  // namespace

Setter pixel_size(std::array<std::uint32_t, 2>& place) {
  return [&place](Value value) {
    value.numbers(2);
    std::size_t axis = 0;
    value.each_item([&](Value side) { place.at(axis++) = side.integer(1, limits::image_side); });
    if (std::uint64_t{place[0]} * place[1] > limits::image_pixels) fail("at most {} pixels", limits::image_pixels);
  };
}

Registry::Registry(State& state, Sources& sources, Programs& programs)
    : state_(state), sources_(sources), programs_(programs) {
  views_.push_back({.view = {.name = "final", .description = "The lit, finished picture."}, .shipped = true});
  channels_["final"] = 0;

  state.define("renderer.target", [this](const Arguments& given) { return declare_target(given[1]); });
  state.define("renderer.counter", [this](const Arguments& given) {
    declare_counter(plain_name(given[1]), given[2].is_nil() ? "" : given[2].text());
    return push(state_, given[1]);
  });
  state.define("renderer.captureView.register",
               [this](const Arguments& given) { return register_view(given[1], given[2]); });
  state.define("renderer.captureView.list", [this](const Arguments& /*given*/) { return list_views(); });
  state.define("renderer.captureView.channelId",
               [this](const Arguments& given) { return push(state_, view(given[1].text()).view.channel); });
  state.define("renderer.captureView.target",
               [this](const Arguments& given) { return push(state_, view(given[1].text()).view.target); });
}

std::string Registry::guid_for(const std::string& name) {
  if (const auto known = guids_in_hooks_.find({hook.key, name}); known != guids_in_hooks_.end()) return known->second;
  check_room(targets_.size() + 1 - views_.size(), "targets");
  std::string guid = name;
  for (int copy = 2; targets_.contains(guid); ++copy) guid = formatted("{}#{}", name, copy);
  if (hook) guids_in_hooks_[{hook.key, name}] = guid;
  return guid;
}

int Registry::declare_target(const Value& table) {
  graph::Target target;
  read_fields(table, {{"name", &target.name},
                      {"format", one_of(graph::format_names, target.format)},
                      {"scale", &target.scale, {1.0 / 4096, 4}},
                      {"size", pixel_size(target.size)},
                      {"persistent", &target.persistent},
                      {"clear", clear_value(state_, target.clear)}});
  require_field(table, "name");
  if (target.name.empty() || target.name.starts_with('@')) table["name"].reject("a name that does not begin with @");
  target.guid = guid_for(target.name);
  targets_[target.guid] = target;
  Table(state_).set("guid", target.guid).set("name", target.name);
  return 1;
}

std::string Registry::resource(const Value& value) const {
  const Value guid = value.is_table() ? value["guid"] : value;
  if (!guid.is_text()) value.reject("a target, its guid or a buffer such as \"@scene.color\"");
  const std::string_view name = guid.text();
  if (find_target(name) || std::ranges::contains(graph::scene_resources, name)) return std::string(name);
  std::vector<std::string_view> known(graph::scene_resources.begin(), graph::scene_resources.end());
  for (const auto& [other, target] : targets_)
    if (!other.starts_with('@')) known.push_back(other);
  fail("{}", unknown_name("resource", name, known));
}

const graph::Target* Registry::find_target(std::string_view guid) const {
  const auto found = targets_.find(guid);
  return found == targets_.end() ? nullptr : &found->second;
}

int Registry::register_view(const Value& name, const Value& table) {
  ViewEntry entry{.view = {.name = plain_name(name)}, .shipped = sources_.caller().shipped()};
  graph::View& view = entry.view;
  if (view.name == "final") fail("\"final\" is the ordinary picture: choose another name");
  view.target = "@view." + view.name;
  graph::Target target{.guid = view.target, .name = view.name, .format = graph::Format::rgba32f};
  read_fields(table, {{"description", &view.description},
                      {"legend", &view.legend},
                      {"ensure", [&](Value value) { entry.ensure = value.keep_function(); }},
                      {"render", [&](Value value) { entry.render = value.keep_function(); }},
                      {"channels", [&](Value value) { view.channels = value.integer(1, 4); }},
                      {"integer", &view.integer},
                      {"format", one_of(graph::format_names, target.format)},
                      {"clear", clear_value(state_, target.clear)},
                      {"picture", [&](Value value) { view.picture = programs_.program(value); }}});

  check_room(views_.size(), "views");
  view.channel = channels_.try_emplace(view.name, views_.size()).first->second;
  if (view.channel == views_.size()) views_.emplace_back();
  // The capture has already been told what a selected view saves.
  if (views_[view.channel].selected) fail("the view \"{}\" is selected, and can no longer be replaced", view.name);
  targets_[view.target] = target;
  views_[view.channel] = entry;
  return push(state_, view.channel);
}

int Registry::list_views() const {
  Table list(state_);
  for (const ViewEntry& entry : views_) {
    const graph::View& view = entry.view;
    Table(state_)
        .set("name", view.name)
        .set("description", view.description)
        .set("legend", view.legend)
        .set("channel", view.channel);
    list.take_item();
  }
  return 1;
}

const Registry::ViewEntry& Registry::view(std::string_view name) const {
  if (const auto found = channels_.find(name); found != channels_.end()) return views_[found->second];
  std::vector<std::string_view> known;
  known.reserve(views_.size());
  for (const ViewEntry& entry : views_) known.push_back(entry.view.name);
  fail("{}", unknown_name("view", name, known));
}

const graph::View& Registry::select(std::string_view name) {
  ViewEntry& entry = views_[view(name).view.channel];
  if (!std::exchange(entry.selected, true) && entry.ensure) {
    const State::Scope scope(state_);
    push(state_, entry.ensure);
    state_.call(0);
  }
  return entry.view;
}

void Registry::declare_counter(const std::string& name, std::string_view description) {
  if (std::ranges::contains(counters_, name, &Counter::name)) return;
  check_room(counters_.size(), "counters");
  counters_.push_back({name, std::string(description)});
}

}  // namespace tripod::script
