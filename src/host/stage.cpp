#include "host/stage.hpp"

#include <bit>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/portable_math.hpp"
#include "host/camera_rig.hpp"
#include "scene/animation.hpp"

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
  select_views();
  camera_ = settings_.camera;
  steering_ = Steering(settings_, request.input);

  animations_ =
      with_context("--animation", [&] { return scene::choose_animations(model_->scene, settings_.animation); });
  if (!model_->bounds.contains(animations_))
    model_->bounds[animations_] = scene::scene_bounds(model_->scene, animations_);
  bounds_ = model_->bounds[animations_];
  if (!animations_.empty() || scripted()) posed_ = model_->scene;
}

void Stage::load(const Request& request, Resources& resources) {
  if (request.scene.empty()) {
    model_ = std::make_shared<Model>();
  } else if (lower_extension(request.scene) == ".lua") {
    script::SceneScript loaded = scripts().load_scene(request.scene);
    model_ = std::make_shared<Model>(std::move(loaded.scene));
    settings_ = with_context(request.scene.string(), [&] { return resolve_settings(request, loaded.settings); });
  } else {
    model_ = resources.load_model(request.scene, settings_.load);
  }
}

void Stage::select_views() {
  selection_ = {.post = !settings_.no_post, .air = !settings_.clear_air && !settings_.isolated};
  for (const std::string& name : settings_.passes) {
    views_.push_back(name == "final" ? std::nullopt : std::optional(scripts().select_view(name)));
    selection_.channels.push_back(views_.back() ? views_.back()->channel : 0);
  }
}

script::Runtime& Stage::scripts() {
  if (!scripts_) {
    scripts_.emplace(script::Options{
        .deadline = deadline_, .asset_root = settings_.load.asset_root, .allow_missing = settings_.load.allow_missing});
  }
  return *scripts_;
}

std::vector<std::filesystem::path> Stage::files() const {
  std::vector<std::filesystem::path> files = model_->scene.files;
  if (scripts_) files.append_range(scripts_->files());
  if (settings_.environment != "studio" && settings_.environment != "none") files.emplace_back(settings_.environment);
  if (settings_.walk) files.emplace_back(*settings_.walk);
  return files;
}

render::TemporalEffects Stage::temporal_effects() const {
  if (!selection_.wants(0)) return {};
  return {.antialiasing = settings_.antialiasing == Antialiasing::taa, .exposure = settings_.auto_exposure};
}

void Stage::move_camera(const script::CameraMove& move) {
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
  const double step = settings_.step > 0 ? settings_.step : time - std::exchange(last_time_, time);
  Moment moment{.frame = frame, .time = time, .scene_changed = !animations_.empty(), .step = step};
  if (!animations_.empty()) scene::animate(*posed_, animations_, time);
  if (scripted() && posed_) {
    const script::Changes changes = scripts_->update(*posed_, {frame, time, step});
    moment.scene_changed |= changes.nodes || changes.materials || changes.lights;
    if (changes.camera) move_camera(*changes.camera);
  }
  moment.view = place_camera(camera_, scene(), bounds_, settings_.size, time);
  if (steering_.steer(moment.view, frame == 0 ? 0 : step) && !camera_.from_file)
    scene::fit_clipping(moment.view, bounds_);
  if (scripts_) {
    moment.declared = scripts_->declare({.frame = frame,
                                         .time = time,
                                         .step = step,
                                         .size = std::bit_cast<std::array<std::uint32_t, 2>>(settings_.size),
                                         .camera = pose_of(moment.view),
                                         .bounds = bounds_,
                                         .selection = selection_});
    moment.capture_requests = scripts_->take_capture_requests();
  }
  render::declare_temporal_passes(moment.declared, temporal_effects(), frame);
  return moment;
}

}  // namespace tripod::host
