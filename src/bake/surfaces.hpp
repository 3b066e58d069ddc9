#pragma once

#include <glm/geometric.hpp>

#include "bake/subject.hpp"

namespace tripod::bake {

using glm::vec2, glm::vec3, glm::vec4;

/// One placed primitive.
struct Part {
  std::uint32_t node = 0;
  std::uint32_t primitive = 0;
  std::uint32_t copy = 0;
  const scene::Geometry* geometry = nullptr;
  int material = 0;
  glm::mat3 normal_matrix{1};
  bool mirrored = false;
  std::uint32_t first_triangle = 0;

  std::uint32_t triangle_count() const { return geometry->indices.size() / 3; }
};

struct Triangle {
  std::array<vec3, 3> corners;
  std::uint32_t part = 0;

  /// As long as twice the area.
  vec3 cross() const { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]); }
  float area() const { return glm::length(cross()) / 2; }
};

/// A place on a triangle, by the weights of its second and third corners.
struct Spot {
  std::uint32_t triangle = 0;
  vec2 weights{0};
};

template <class T>
T mix_corners(const std::array<T, 3>& corners, vec2 weights) {
  return corners[0] + (corners[1] - corners[0]) * weights.x + (corners[2] - corners[0]) * weights.y;
}

/// A place just above one side of a surface, from which rays can start.
struct Point {
  vec3 position{0};
  vec3 normal{0};
  vec3 face_normal{0};
  float lift = 0;  ///< How far above: more than rounding can undo.
};

/// Every triangle that is baked, in a space where the scene's centre is the origin and its radius about 1.
class Surfaces {
 public:
  explicit Surfaces(const Subject& subject);

  const std::vector<Part>& parts() const { return parts_; }
  const std::vector<Triangle>& triangles() const { return triangles_; }
  const Part& part_of(std::uint32_t triangle) const { return parts_[triangles_[triangle].part]; }
  /// How many metres one unit of this space is.
  double unit() const { return unit_; }
  vec3 from_world(const glm::dvec3& position) const { return (position - centre_) / unit_; }

  /// Of the triangle's front.
  vec3 face_normal(std::uint32_t triangle) const;
  Point point_at(Spot spot, bool back) const;

  /// Interpolates one of the attributes of the triangle's geometry.
  template <class T>
  T attribute_at(const std::vector<T>& values, Spot spot) const {
    const Part& part = part_of(spot.triangle);
    const std::uint32_t* vertices = &part.geometry->indices[3 * std::size_t{spot.triangle - part.first_triangle}];
    return mix_corners<T>({values[vertices[0]], values[vertices[1]], values[vertices[2]]}, spot.weights);
  }

 private:
  std::vector<Part> parts_;
  std::vector<Triangle> triangles_;
  glm::dvec3 centre_{0};
  double unit_ = 1;
};

inline float brightness(vec3 color) { return (color.x + color.y + color.z) / 3; }
inline float greatest(vec3 v) { return std::max({v.x, v.y, v.z}); }

/// Zero for a vector too short to have a direction.
inline vec3 unit_or_zero(vec3 v) { return glm::dot(v, v) > 1e-36F ? glm::normalize(v) : vec3(0); }

/// Two unit vectors across a unit normal, and then the normal (Duff et al. 2017).
inline glm::mat3 frame_about(vec3 n) {
  const float sign = n.z < 0 ? -1.0F : 1.0F, a = -1 / (sign + n.z), b = n.x * n.y * a;
  return {{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
}

}  // namespace tripod::bake
