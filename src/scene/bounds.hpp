#pragma once

#include <glm/geometric.hpp>
#include <limits>
#include <span>

#include "scene/scene.hpp"

namespace tripod::scene {

struct Bounds {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};

  bool empty() const { return min.x > max.x; }
  glm::dvec3 center() const { return empty() ? glm::dvec3(0) : (min + max) / 2.0; }
  /// Half the diagonal.
  double radius() const { return empty() ? 0 : glm::length(max - min) / 2; }

  void add(const Bounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  void add(const glm::dvec3& point) { add(Bounds{point, point}); }
  bool operator==(const Bounds&) const = default;
};

/// The world bounds of the visible vertices, skinned, morphed and instanced, over the whole of the chosen animations.
/// The work is bounded: animations are sampled, at their keys and in between, the more thinly the larger the scene; and
/// once many vertices have been measured, boxes around the rest stand in for them, which errs on the large side.
Bounds scene_bounds(const Scene& scene, std::span<const int> chosen);

}  // namespace tripod::scene
