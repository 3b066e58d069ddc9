#include "script/runtime.hpp"

#include "script/features.hpp"
#include "script/meshes.hpp"
#include "script/sandbox.hpp"
#include "script/stage.hpp"

namespace tripod::script {
namespace {

/// Lets scripts reach a scene until the end of a scope.
class OnStage {
 public:
  OnStage(Stage& stage, scene::Scene& scene, bool building) : stage_(stage) {
    stage.current = &scene;
    stage.building = building;
    stage.changes = {};
  }
  OnStage(const OnStage&) = delete;
  OnStage& operator=(const OnStage&) = delete;
  ~OnStage() {
    stage_.current = nullptr;
    stage_.building = false;
  }

 private:
  Stage& stage_;
};

}  // namespace

struct Runtime::Parts {
  Options options;
  State state{options};
  Sources sources{state, options};
  Programs programs{state, sources};
  Registry registry{state, sources, programs};
  FrameBuilder builder{state, registry, programs};
  Features features{state, sources, registry, builder};
  Stage stage{state, sources, options};
  bool has_scene = false;
};

Runtime::Runtime(Options options) : parts_(new Parts{std::move(options)}) {
  install_sandbox(parts_->state);
  define_meshes(parts_->state);
  for (const auto define : {define_nodes, define_materials, define_models, define_settings}) define(parts_->stage);
  const State::Scope scope(parts_->state);
  parts_->sources.run(*parts_->sources.find_shipped("systems/renderDiagnostics/views.lua"));
}

Runtime::Runtime(Runtime&&) noexcept = default;
Runtime& Runtime::operator=(Runtime&&) noexcept = default;
Runtime::~Runtime() = default;

void Runtime::add_feature(const std::filesystem::path& file_or_name) { parts_->features.add(file_or_name); }

SceneScript Runtime::load_scene(const std::filesystem::path& path, ModelStore* models) {
  if (std::exchange(parts_->has_scene, true)) fail("{}: a runtime loads one scene script", path.string());
  SceneScript script;
  parts_->sources.keep_models_in(models);
  const State::Scope scope(parts_->state);
  const OnStage on_stage(parts_->stage, script.scene, true);
  parts_->features.add(parts_->sources.open(path), Value(parts_->state));
  parts_->stage.physics.finish(parts_->stage);
  if (scene::count_drawn(script.scene).triangles > limits::drawn_triangles)
    fail("{}: the scene draws more than the limit of {} triangles", path.string(), limits::drawn_triangles);
  script.scene.files = files();
  script.settings.assign_range(parts_->stage.settings);
  return script;
}

void Runtime::attach(sim::physics::World& world) { parts_->stage.physics.world = &world; }
bool Runtime::drew_colliders() const { return parts_->stage.physics.drew_colliders; }

Changes Runtime::update(scene::Scene& scene, const FrameTime& time) {
  const OnStage on_stage(parts_->stage, scene, false);
  parts_->features.update(time);
  return parts_->stage.changes;
}

std::vector<graph::View> Runtime::views() const {
  std::vector<graph::View> views;
  for (const auto& entry : parts_->registry.views()) views.push_back(entry.view);
  return views;
}

std::vector<std::string> Runtime::own_views() const {
  std::vector<std::string> names;
  for (const auto& entry : parts_->registry.views())
    if (!entry.shipped) names.push_back(entry.view.name);
  return names;
}

graph::View Runtime::select_view(std::string_view name) { return parts_->registry.select(name); }
graph::Frame Runtime::declare(const FrameContext& context) { return parts_->features.declare(context); }
std::vector<std::string> Runtime::take_capture_requests() { return parts_->builder.take_capture_requests(); }
const std::vector<Counter>& Runtime::counters() const { return parts_->registry.counters(); }
std::vector<std::filesystem::path> Runtime::files() const { return parts_->sources.files(); }
bool Runtime::stateful() const { return parts_->features.stateful(); }

}  // namespace tripod::script
