#include "host/studio.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"

namespace tripod::host {
namespace {

/// Without its environment.
render::Look look_of(const Settings& settings, const scene::Scene& scene) {
  return {.sun = !settings.isolated,
          .background = settings.background,
          .background_color = settings.background_color,
          .tonemap = settings.tonemap,
          .exposure = static_cast<float>(portable::exp2(settings.exposure)),
          .samples = settings.antialiasing == Antialiasing::msaa ? 4 : 1,
          .shadowed_lights = settings.shadows.lights_of(scene),
          .shadow_pages = settings.shadow_pages,
          .ground = settings.ground};
}

}  // namespace

scene::Environment environment_of(const Settings& settings, Resources& resources) {
  if (settings.environment == "none") return {};
  scene::Environment environment =
      with_context("--env", [&] { return resources.load_environment(settings.environment); });
  environment.scale *= settings.environment_share;
  return environment;
}

Studio::Studio(Stage& stage, Resources& resources, Deadline deadline)
    : stage_(stage), look_(look_of(stage.settings(), stage.scene())) {
  Model& model = stage.model();
  render::PackedScene packed;
  scene::Environment environment;
  std::future<void> loading = std::async(model.on_device ? std::launch::deferred : std::launch::async, [&] {
    parallel_for(2, [&](std::size_t job) {
      if (job == 0 && !model.on_device) packed = render::pack_scene(model.scene);
      if (job == 1) environment = environment_of(stage.settings(), resources);
    });
  });
  engine_ = &resources.engine();
  engine_->renderer.commands().set_deadline(deadline);
  engine_->renderer.restart();
  engine_->renderer.commands().set_profiling(false);
  const bool plain = !stage.has_scripts() && !stage.temporal_effects().any();
  if (stage.selection().wants(0)) engine_->renderer.warm_up(render::features_of(stage.scene()), look_, plain);
  loading.get();
  look_.environment = std::move(environment);
  if (!model.on_device) {
    model.on_device.emplace(engine_->renderer.kernels(), std::move(packed));
    model.at_rest = false;
  }
}

void Studio::pass_over(const Moment& moment) {
  Model& model = stage_.model();
  const bool follows = posed_frame_ && *posed_frame_ + 1 == moment.frame;
  const bool changed = stage_.moves() ? moment.scene_changed || !follows : !model.at_rest;
  if (changed) {
    engine_->renderer.commands().submit_frame();
    model.at_rest = false;
    model.on_device->pose(stage_.scene());
    model.at_rest = !stage_.moves();
  }
  if (!changed || !follows) model.on_device->hold_still();
  posed_frame_ = moment.frame;
  previous_view_ = moment.view;
}

render::FrameResult Studio::render(const Moment& moment, graph::Frame planned, std::vector<render::Output> outputs,
                                   const std::function<void()>& meanwhile) {
  const scene::Viewpoint previous_view = previous_view_.value_or(moment.view);
  pass_over(moment);
  render::FrameRequest request = request_for(moment, std::move(planned), std::move(outputs));
  request.shot.previous_view = previous_view;
  const render::DeviceScene& scene = *stage_.model().on_device;
  meanwhile();
  return engine_->renderer.start(scene, request);
}

render::FrameRequest Studio::request_for(const Moment& moment, graph::Frame planned,
                                         std::vector<render::Output> outputs) {
  if (!isolated_look_ && std::ranges::any_of(planned.cameras, &graph::CameraPass::isolated)) {
    isolated_look_ = {.environment = scene::load_environment("studio"),
                      .sun = false,
                      .samples = look_.samples,
                      .shadowed_lights = look_.shadowed_lights,
                      .shadow_pages = look_.shadow_pages};
  }
  const Settings& settings = stage_.settings();
  return {.shot = {.size = settings.size, .view = moment.view, .previous_view = moment.view, .look = look_},
          .isolated_look = isolated_look_.value_or(render::Look()),
          .planned = std::move(planned),
          .index = moment.frame,
          .time = moment.time,
          .step = moment.step,
          .bounds = stage_.bounds(),
          .outputs = std::move(outputs),
          .samples = settings.samples};
}

}  // namespace tripod::host
