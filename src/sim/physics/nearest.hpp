#pragma once

#include <unordered_map>

#include "scene/box.hpp"
#include "sim/physics/models.hpp"

namespace tripod::sim::physics {

/// Finds the nearest point of a set of triangles, through a tree of boxes.
class NearestPoint {
 public:
  using Triangle = std::array<glm::dvec3, 3>;

  /// The soup must have a triangle.
  explicit NearestPoint(const Soup& soup);

  /// Stops at the first point that is within `near_enough`.
  glm::dvec3 to(const glm::dvec3& point, double near_enough) const;
  const std::vector<Triangle>& triangles() const { return triangles_; }
  const scene::Box& box() const { return boxes_[1]; }

 private:
  struct Search;
  std::uint64_t cell_of(const glm::dvec3& point) const;
  void build(std::size_t node, std::span<Triangle> triangles);
  void visit(std::size_t node, std::span<const Triangle> triangles, Search& search) const;

  std::vector<Triangle> triangles_;
  std::vector<scene::Box> boxes_;  ///< The halves of node n are nodes 2n and 2n + 1.
  /// By cell of a fine grid. Most points asked about are corners, when a collider was made from the mesh.
  std::unordered_map<std::uint64_t, glm::dvec3> corners_;
};

}  // namespace tripod::sim::physics
