#pragma once

#include "base/hash.hpp"
#include "scene/physics.hpp"

// The triangles that colliders are made from, and compared with.
namespace tripod::sim::physics {

/// Triangles with corners that they share.
struct Soup {
  std::vector<glm::dvec3> points;
  std::vector<std::uint32_t> indices;

  std::array<glm::dvec3, 3> triangle(std::size_t first) const {
    return {points[indices[first]], points[indices[first + 1]], points[indices[first + 2]]};
  }
};

/// Geometry at rest, and where it is.
struct Part {
  std::shared_ptr<const scene::Geometry> geometry;
  glm::dmat4 at{1};
};

using Parts = std::vector<Part>;

/// Adds the triangle primitives of a mesh.
void add_mesh(Parts& parts, const scene::Mesh& mesh, const glm::dmat4& at);
/// Adds what a node draws, instances included.
void add_drawn(Parts& parts, const scene::Scene& scene, int node, const glm::dmat4& at);
/// Moves the parts, and rounds away what arithmetic leaves behind, so that copies of one model come out equal.
Parts settled(Parts parts, const glm::dmat4& transform);
/// Equal for the same geometries in the same places. It holds addresses, so it must never order anything.
Hash identity_of(const Parts& parts);
Soup soup_of(const Parts& parts);

/// As messages name it: `node 3 "crate"`.
std::string describe_node(const scene::Scene& scene, int node);

/// Finds the meshes that a collider's shape names.
class Models {
 public:
  Models(const scene::Scene& scene, const scene::Physics& physics);

  /// In the space of the collider's node.
  Parts parts_of(const scene::Scene& scene, const scene::Collider& collider) const;

 private:
  std::vector<std::vector<int>> children_;
  std::vector<bool> in_model_;  ///< Whether a node is drawn, and left to the collider above it.
};

}  // namespace tripod::sim::physics
