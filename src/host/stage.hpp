#pragma once

#include "base/deadline.hpp"
#include "host/resources.hpp"
#include "host/steering.hpp"
#include "render/temporal/passes.hpp"
#include "script/runtime.hpp"

namespace tripod::host {

class Simulation;

/// The moment at which the request's --timeout runs out, if it starts now.
Deadline deadline_of(const Settings& settings);

/// One frame, as far as the host can take it.
struct Moment {
  std::uint32_t frame = 0;
  double time = 0;
  scene::Viewpoint view;
  graph::Frame declared;
  bool scene_changed = false;                 ///< Since the frame before.
  double step = 0;                            ///< The fixed one, or what the wall clock gave.
  std::vector<std::string> capture_requests;  ///< The names that scripts gave to request_capture().
};

/// A request's scene, scripts and camera, stepped through time. It needs no device.
class Stage {
 public:
  Stage(const Request& request, Resources& resources, Deadline deadline);

  const Settings& settings() const { return settings_; }
  /// What a scene script chose.
  const Options& script_options() const { return script_options_; }
  Model& model() const { return *model_; }
  /// As of the last step.
  const scene::Scene& scene() const { return posed_ ? *posed_ : model_->scene; }
  bool moves() const { return posed_.has_value(); }
  const scene::Bounds& bounds() const { return bounds_; }
  const graph::Selection& selection() const { return selection_; }
  /// One for each requested pass; none for `final`.
  const std::vector<std::optional<graph::View>>& views() const { return views_; }
  /// Created on first use: a plain capture runs no Lua.
  script::Runtime& scripts();
  bool has_scripts() const { return scripts_.has_value(); }
  const Steering& steering() const { return steering_; }
  /// Null if nothing collides.
  Simulation* simulation() const { return simulation_.get(); }
  /// Whether a view or a script has asked for the colliders, to draw them.
  bool drew_colliders() const { return scripts_ && scripts_->drew_colliders(); }
  /// The built-in effects that are on: none, unless `final` is wanted.
  render::TemporalEffects temporal_effects() const;
  /// Every file that the picture is made from.
  std::vector<std::filesystem::path> files() const;

  /// Whether step() must see every frame, in order. If not, any frame can be jumped to.
  bool stateful() const { return scripted() || simulation_ || steering_.moves(); }
  /// Whether users' scripts run in each frame.
  bool scripted() const { return scripts_ && scripts_->stateful(); }
  Moment step(std::uint32_t frame, double time);

  /// Takes a new size, camera or passes from the request, and keeps the scene and its scripts as they stand.
  void amend(const Request& request);
  /// The last step's moment again, as amended. No time passes.
  Moment restage(Moment moment);
  /// The same from another camera, which the stage keeps.
  Moment restage(Moment moment, const CameraSettings& camera) {
    camera_ = camera;
    return restage(std::move(moment));
  }
  /// Takes a new stage to the moment that an old one had reached, with its camera.
  Moment catch_up(const Stage& old, const Moment& reached);

 private:
  void load(const Request& request, Resources& resources);
  void select_views(const Settings& settings);
  void start_simulation();
  Moment play(std::uint32_t frame, double time);
  void compose(Moment& moment, double seconds_steered);
  void move_camera(const script::CameraMove& move);

  Settings settings_;
  Options script_options_;
  Deadline deadline_;
  std::shared_ptr<Model> model_;
  std::optional<scene::Scene> posed_;
  std::shared_ptr<Simulation> simulation_;
  std::optional<script::Runtime> scripts_;
  std::vector<int> animations_;
  scene::Bounds bounds_;
  graph::Selection selection_;
  std::vector<std::optional<graph::View>> views_;
  Steering steering_;
  double last_time_ = 0;
  bool has_splats_ = false;
  CameraSettings camera_;
  script::CameraMove script_moves_;     ///< The latest of each kind.
  CameraSettings camera_from_outside_;  ///< What a script may not override.
};

}  // namespace tripod::host
