#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "tripod/input.hpp"

namespace tripod::sim {

inline constexpr double walking_speed = 4.5;    ///< Metres a second.
inline constexpr double steepest_pitch = 89.9;  ///< Degrees.

/// Someone who walks on the level and looks about.
struct Walker {
  glm::dvec3 eye{0};
  double yaw = 0;    ///< Degrees about +Y: 0 faces -Z, and 90 faces -X.
  double pitch = 0;  ///< Degrees above the horizon.

  /// Follows each leg's arc in closed form, so the path does not depend on how it is cut into frames.
  void advance(std::span<const Leg> legs);
  /// The unit vector along the line of sight.
  glm::dvec3 forward() const;

  bool operator==(const Walker&) const = default;
};

}  // namespace tripod::sim
