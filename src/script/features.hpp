#pragma once

#include "script/frame_builder.hpp"

namespace tripod::script {

/// The features that have been added, and their hooks. Defines renderer.addFeature, scene.feature and renderer.options.
class Features {
 public:
  Features(State& state, Sources& sources, Registry& registry, FrameBuilder& builder);

  /// A file that the operator named, or a shipped feature's name.
  void add(const std::filesystem::path& file_or_name);
  /// Runs a script and adds the hooks that it returns or defines as globals. `parameters` is a table or nil.
  void add(const Source& source, const Value& parameters);

  void update(const FrameTime& time);
  graph::Frame declare(const FrameContext& context);
  bool stateful() const;

 private:
  struct Feature {
    Reference render;
    Reference update;
    Reference parameters;
    bool shipped = false;
  };

  int add_from_script(const Value& feature, const Value& parameters);
  void add_hooks(const Value& table, const Value& parameters, bool shipped);
  const Source& shipped(std::string_view name);
  void render(Reference hook, Reference parameters, const Value& context);

  State& state_;
  Sources& sources_;
  Registry& registry_;
  FrameBuilder& builder_;
  std::vector<Feature> features_;
  std::set<const Source*> loading_;
};

}  // namespace tripod::script
