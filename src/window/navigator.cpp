#include "window/navigator.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace tripod::window {
namespace {

constexpr double degrees_a_drag = 180;  ///< Over the window's height.
constexpr double degrees_a_second = 90;
constexpr double zoom_a_notch = 0.85;
constexpr double hurry = 4;

/// Yaw and pitch.
glm::dvec2 degrees_looked(const Motion& motion, double seconds) {
  return motion.turn * degrees_a_second * seconds - motion.look * degrees_a_drag / 2.0;
}

void turn(sim::Walker& walker, const glm::dvec2& degrees) {
  walker.yaw = std::fmod(walker.yaw + degrees.x, 360);
  walker.pitch = std::clamp(walker.pitch + degrees.y, -sim::steepest_pitch, sim::steepest_pitch);
}

}  // namespace

Navigator::Navigator(const scene::Viewpoint& view, const glm::dvec3& target, double scene_radius)
    : pace_((scene_radius > 0 ? scene_radius : 1) / 2), distance_(glm::dot(target - view.eye, view.forward())) {
  if (distance_ <= 0) distance_ = pace_;
}

double Navigator::move(sim::Walker& walker, const scene::Viewpoint& view, const Motion& motion, double seconds) {
  const glm::dmat3 axes = scene::look_along(walker.forward());
  const double height = 2 * view.half_height * (view.orthographic ? 1 : distance_);
  const glm::dvec3 flown = axes[0] * motion.move.x + glm::dvec3(0, motion.move.y, 0) - axes[2] * motion.move.z;
  walker.eye += flown * pace_ * seconds * (motion.fast ? hurry : 1);
  walker.eye += (axes[1] * motion.pan.y - axes[0] * motion.pan.x) * height;
  turn(walker, degrees_looked(motion, seconds));

  const glm::dvec3 pivot = walker.eye + walker.forward() * distance_;
  const double closer = std::pow(zoom_a_notch, motion.zoom);
  // An orthographic view zooms by its height; moving in would only cut the scene open.
  if (!view.orthographic) distance_ *= closer;
  turn(walker, -motion.orbit * degrees_a_drag);
  walker.eye = pivot - walker.forward() * distance_;
  return closer;
}

void LiveWalk::add(const Motion& motion) {
  const glm::dvec2 look = motion_.look + motion.look + motion.orbit;
  motion_ = {.look = look, .move = motion.move, .turn = motion.turn};
}

std::vector<Leg> LiveWalk::sample(double delta) {
  if (delta <= 0) return {};
  const glm::dvec2 rates = degrees_looked(motion_, delta) / delta;
  motion_.look = {0, 0};
  return {{.seconds = delta,
           .forward = motion_.move.z,
           .strafe = motion_.move.x,
           .yaw_rate = rates.x,
           .pitch_rate = rates.y}};
}

}  // namespace tripod::window
