#pragma once

#include "script/fields.hpp"
#include "script/programs.hpp"

namespace tripod::script {

/// What scripts declare once and passes then name: targets, views and counters.
class Registry {
 public:
  struct ViewEntry {
    graph::View view;
    Reference ensure;
    Reference render;
    bool shipped = false;
    bool selected = false;
  };

  Registry(State& state, Sources& sources, Programs& programs);

  /// The guid of a target, or a scene buffer's name, from either of those or from a target itself.
  std::string resource(const Value& value) const;
  /// Null for a scene buffer.
  const graph::Target* find_target(std::string_view guid) const;

  /// By channel.
  const std::deque<ViewEntry>& views() const { return views_; }
  const ViewEntry& view(std::string_view name) const;
  const graph::View& select(std::string_view name);

  void declare_counter(const std::string& name, std::string_view description = {});
  const std::vector<Counter>& counters() const { return counters_; }

  /// Identifies the render hook that is running. A target that it declares every frame is one target.
  Reference hook;

 private:
  int declare_target(const Value& table);
  std::string guid_for(const std::string& name);
  int register_view(const Value& name, const Value& table);
  int list_views() const;

  State& state_;
  Sources& sources_;
  Programs& programs_;
  std::map<std::string, graph::Target, std::less<>> targets_;
  std::map<std::pair<int, std::string>, std::string> guids_in_hooks_;
  std::deque<ViewEntry> views_;
  std::map<std::string, std::uint32_t, std::less<>> channels_;
  std::vector<Counter> counters_;
};

/// Sets a size in pixels from {width, height}.
Setter pixel_size(std::array<std::uint32_t, 2>& place);

}  // namespace tripod::script
