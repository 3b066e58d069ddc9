#include "sim/walker.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "base/portable_math.hpp"

namespace tripod::sim {
namespace {

glm::dvec3 heading(double yaw) { return {-portable::sin(glm::radians(yaw)), 0, -portable::cos(glm::radians(yaw))}; }

}  // namespace

void Walker::advance(std::span<const Leg> legs) {
  for (const Leg& leg : legs) {
    // An arc's chord points along the heading at its middle, and is shorter than the arc by sin(a) / a.
    const double turn = leg.yaw_rate * leg.seconds;
    const double half = glm::radians(turn / 2);
    const double chord = walking_speed * leg.seconds * (half == 0 ? 1 : portable::sin(half) / half);
    const glm::dvec3 ahead = heading(yaw + turn / 2);
    const glm::dvec3 right(-ahead.z, 0, ahead.x);
    eye += chord * (leg.forward * ahead + leg.strafe * right);
    yaw = std::fmod(yaw + turn, 360);
    pitch = std::clamp(pitch + leg.pitch_rate * leg.seconds, -steepest_pitch, steepest_pitch);
  }
}

glm::dvec3 Walker::forward() const {
  return heading(yaw) * portable::cos(glm::radians(pitch)) + glm::dvec3(0, portable::sin(glm::radians(pitch)), 0);
}

}  // namespace tripod::sim
