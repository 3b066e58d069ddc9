#include "host/steering.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "base/portable_math.hpp"

namespace tripod::host {

sim::Walker walker_at(const scene::Viewpoint& view) {
  // Unlike the line of sight, the right hand tells the yaw of a camera that looks straight down.
  const glm::dvec3 ahead = view.forward(), right = view.axes[0];
  const double pitch = glm::degrees(portable::atan2(ahead.y, glm::length(glm::dvec2(ahead.x, ahead.z))));
  return {.eye = view.eye,
          .yaw = glm::degrees(portable::atan2(-right.z, right.x)),
          .pitch = std::clamp(pitch, -sim::steepest_pitch, sim::steepest_pitch)};
}

Steering::Steering(const Settings& settings, std::shared_ptr<InputSource> input)
    : source_(std::move(input)), start_(settings.spawn) {
  if (settings.walk) {
    sim::Walk walk = with_context("--walk", [&] { return sim::load_walk(*settings.walk); });
    if (!start_) start_ = walk.spawn;
    source_ = std::make_shared<sim::ScriptedWalk>(std::move(walk.legs));
  }
  if (settings.recording.empty()) return;
  if (!source_) fail("--record saves the camera's input, and there is none; give --walk");
  recorder_.emplace(*source_);
}

bool Steering::steer(scene::Viewpoint& view, double delta) {
  if (!start_ && !source_) return false;
  if (!start_) start_ = walker_at(view);
  if (!walker_) walker_ = start_;
  if (source_) walker_->advance(recorder_ ? recorder_->sample(delta) : source_->sample(delta));
  if (!std::isfinite(glm::length(walker_->eye) + walker_->yaw + walker_->pitch))
    fail("the input source gave a leg that is not finite");
  view.eye = walker_->eye;
  view.axes = scene::look_along(walker_->forward());
  return true;
}

}  // namespace tripod::host
