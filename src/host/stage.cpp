#include "host/stage.hpp"

#include <bit>
#include <ranges>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/portable_math.hpp"
#include "host/arrangement.hpp"
#include "host/baking.hpp"
#include "host/camera_rig.hpp"
#include "host/simulation.hpp"
#include "render/splat/passes.hpp"
#include "scene/animation.hpp"
#include "scene/splats.hpp"

namespace tripod::host {
namespace {

script::CameraPose pose_of(const scene::Viewpoint& view) {
  script::CameraPose pose{.eye = view.eye, .forward = view.forward(), .up = view.axes[1]};
  if (view.orthographic) {
    pose.ortho = 2 * view.half_height;
  } else {
    pose.fov = glm::degrees(2 * portable::atan2(view.half_height, 1));
  }
  return pose;
}

}  // namespace

Deadline deadline_of(const Settings& settings) {
  if (settings.timeout.value_or(1e9) >= 1e9) return Deadline::max();
  return std::chrono::steady_clock::now() +
         std::chrono::duration_cast<Deadline::duration>(std::chrono::duration<double>(*settings.timeout));
}

Stage::Stage(const Request& request, Resources& resources, Deadline deadline)
    : settings_(resolve_settings(request)), deadline_(deadline), camera_from_outside_(settings_.camera) {
  load(request, resources);
  for (const std::string& feature : settings_.features) scripts().add_feature(feature);
  select_views(settings_);
  camera_ = settings_.camera;
  steering_ = Steering(settings_, request.input);

  animations_ =
      with_context("--animation", [&] { return scene::choose_animations(model_->scene, settings_.animation); });
  if (!model_->bounds.contains(animations_))
    model_->bounds[animations_] = scene::scene_bounds(model_->scene, animations_);
  bounds_ = model_->bounds[animations_];
  if (!animations_.empty() || scripted() || !request.moves.empty()) posed_ = model_->scene;
  if (!request.moves.empty()) {
    apply_moves(*posed_, request.moves);
    bounds_ = scene::scene_bounds(*posed_, animations_);
  }
  if (settings_.sun) add_sun(posed_ ? *posed_ : posed_.emplace(model_->scene), *settings_.sun);
  if (model_->scene.physics || settings_.collide == Collide::meshes) start_simulation();
  if (!settings_.lightmap.empty() && !settings_.isolated)
    load_lightmap(settings_, posed_ ? *posed_ : posed_.emplace(model_->scene));
}

void Stage::start_simulation() {
  if (!posed_) posed_ = model_->scene;
  scene::animate(*posed_, animations_, 0);
  simulation_ = std::make_shared<Simulation>(*posed_, animations_, settings_, bounds_);
  if (scripts_) scripts_->attach(simulation_->world());
}

void Stage::load(const Request& request, Resources& resources) {
  if (request.scene.empty()) {
    model_ = std::make_shared<Model>();
  } else if (lower_extension(request.scene) == ".lua") {
    model_ = resources.load_script(request.scene, settings_.load, [&](script::ModelStore& models) {
      script::SceneScript loaded = scripts().load_scene(request.scene, &models);
      script_options_ = std::move(loaded.settings);
      return std::move(loaded.scene);
    });
    settings_ = with_context(request.scene.string(), [&] { return resolve_settings(request, script_options_); });
  } else {
    model_ = resources.load_model(request.scene, settings_.load);
  }
  if (!request.parts.empty()) model_ = add_parts(model_->scene, request, settings_.load, resources);
  const scene::SplatCounts counts = scene::count_splats(model_->scene);
  has_splats_ = counts.splats > 0;
  if (has_splats_ && counts.alone && !std::ranges::contains(script_options_ | std::views::keys, "tonemap")) {
    // A capture's colours have been through a camera's tone curve already.
    script_options_.emplace_back("tonemap", "none");
    settings_ = resolve_settings(request, script_options_);
  }
}

void Stage::select_views(const Settings& settings) {
  std::vector<std::optional<graph::View>> views;
  graph::Selection selection{.post = !settings.no_post, .air = !settings.clear_air && !settings.isolated};
  for (const std::string& name : settings.passes) {
    views.push_back(name == "final" ? std::nullopt : std::optional(scripts().select_view(name)));
    selection.channels.push_back(views.back() ? views.back()->channel : 0);
  }
  views_ = std::move(views);
  selection_ = std::move(selection);
}

void Stage::amend(const Request& request) {
  Settings amended = resolve_settings(request, script_options_);
  select_views(amended);
  settings_ = std::move(amended);
  if (!steering_.moves()) steering_ = Steering(settings_, nullptr);
  camera_from_outside_ = resolve_settings(request).camera;
  camera_ = settings_.camera;
  move_camera(script_moves_);
}

script::Runtime& Stage::scripts() {
  if (!scripts_) {
    scripts_.emplace(script::Options{
        .deadline = deadline_, .asset_root = settings_.load.asset_root, .allow_missing = settings_.load.allow_missing});
    if (simulation_) scripts_->attach(simulation_->world());
  }
  return *scripts_;
}

std::vector<std::filesystem::path> Stage::files() const {
  std::vector<std::filesystem::path> files = model_->scene.files;
  if (scripts_) files.append_range(scripts_->files());
  if (settings_.environment != "studio" && settings_.environment != "none") files.emplace_back(settings_.environment);
  if (!settings_.lightmap.empty()) files.emplace_back(settings_.lightmap);
  if (settings_.walk) files.emplace_back(*settings_.walk);
  return files;
}

render::TemporalEffects Stage::temporal_effects() const {
  if (!selection_.wants(0)) return {};
  return {.antialiasing = settings_.antialiasing == Antialiasing::taa, .exposure = settings_.auto_exposure};
}

void Stage::move_camera(const script::CameraMove& move) {
  if (move.eye) script_moves_.eye = move.eye;
  if (move.target) script_moves_.target = move.target;
  if (move.fov || move.ortho) std::tie(script_moves_.fov, script_moves_.ortho) = std::pair(move.fov, move.ortho);
  const CameraSettings& fixed = camera_from_outside_;
  if (move.eye && !fixed.eye && !fixed.orbit && !fixed.from_file) {
    camera_.eye = move.eye;
    camera_.from_file.reset();
  }
  if (move.target && !fixed.target) camera_.target = move.target;
  if ((move.fov || move.ortho) && !fixed.fov && !fixed.ortho)
    std::tie(camera_.fov, camera_.ortho) = std::pair(move.fov, move.ortho);
}

Moment Stage::step(std::uint32_t frame, double time) {
  Moment moment = play(frame, time);
  compose(moment, frame == 0 ? 0 : moment.step);
  return moment;
}

Moment Stage::restage(Moment moment) {
  compose(moment, 0);
  return moment;
}

Moment Stage::catch_up(const Stage& old, const Moment& reached) {
  if (old.steering_.moves()) steering_ = old.steering_;
  const auto replay = [&](std::uint32_t frame, double time) {
    Moment moment = play(frame, time);
    if (simulation_ && old.simulation_) simulation_->retrace(*old.simulation_, frame, frame == 0 ? 0 : moment.step);
    return moment;
  };
  for (std::uint32_t frame = 0; (scripted() || simulation_) && frame < reached.frame; ++frame)
    replay(frame, frame * (settings_.step > 0 ? settings_.step : reached.time / reached.frame));
  return restage(replay(reached.frame, reached.time));
}

Moment Stage::play(std::uint32_t frame, double time) {
  const double step = settings_.step > 0 ? settings_.step : time - std::exchange(last_time_, time);
  Moment moment{.frame = frame, .time = time, .scene_changed = !animations_.empty(), .step = step};
  if (!animations_.empty()) scene::animate(*posed_, animations_, time);
  if (scripted() && posed_) {
    const script::Changes changes = scripts_->update(*posed_, {frame, time, step});
    moment.scene_changed |= changes.nodes || changes.materials || changes.lights;
    if (changes.camera) move_camera(*changes.camera);
  }
  if (simulation_) {
    moment.scene_changed |= simulation_->step(*posed_, frame == 0 ? 0 : step);
    static_cast<scene::Box&>(bounds_) = simulation_->extent();
  }
  return moment;
}

void Stage::compose(Moment& moment, double seconds_steered) {
  moment.declared = {};
  moment.view = place_camera(camera_, scene(), framing_of(*this), bounds_, settings_.size, moment.time);
  const bool steered = steering_.steer(moment.view, seconds_steered);
  if (simulation_ && steering_.moves() && settings_.collide != Collide::none)
    moment.view.eye = simulation_->walk(moment.frame, moment.view.eye, seconds_steered);
  if (steered && !camera_.from_file) scene::fit_clipping(moment.view, bounds_);
  if (scripts_) {
    moment.declared = scripts_->declare({.frame = moment.frame,
                                         .time = moment.time,
                                         .step = moment.step,
                                         .size = std::bit_cast<std::array<std::uint32_t, 2>>(settings_.size),
                                         .camera = pose_of(moment.view),
                                         .bounds = bounds_,
                                         .selection = selection_,
                                         .sun = settings_.isolated ? std::nullopt : scene::find_sun(scene())});
    moment.capture_requests = scripts_->take_capture_requests();
  }
  if (has_splats_) render::declare_splat_passes(moment.declared, scene());
  render::declare_temporal_passes(moment.declared, temporal_effects(), moment.frame);
}

}  // namespace tripod::host
