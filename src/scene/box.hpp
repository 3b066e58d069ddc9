#pragma once

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace tripod::scene {

struct Box {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};

  bool empty() const { return min.x > max.x; }
  glm::dvec3 center() const { return empty() ? glm::dvec3(0) : (min + max) / 2.0; }
  /// Half the diagonal.
  double radius() const { return empty() ? 0 : glm::length(max - min) / 2; }

  void add(const Box& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  void add(const glm::dvec3& point) { add(Box{point, point}); }
  bool operator==(const Box&) const = default;
};

}  // namespace tripod::scene
