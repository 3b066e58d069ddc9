#include "bake/surfaces.hpp"

#include <glm/matrix.hpp>

#include "bake/bake.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "scene/box.hpp"

namespace tripod::bake {
namespace {

/// The inverse transpose up to a positive factor. Unlike that, it exists for a basis that flattens.
glm::mat3 normal_matrix_of(const glm::dmat3& m) {
  const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
  const double size = glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
  return size > 0 ? cofactors * ((glm::determinant(m) < 0 ? -1 : 1) / size) : cofactors;
}

glm::dmat4 transform_of(const Subject& subject, std::uint32_t node, std::uint32_t copy) {
  const auto& instances = subject.scene.nodes[node].instances;
  return instances ? subject.placement.world[node] * (*instances)[copy] : subject.placement.world[node];
}

std::vector<Part> parts_of(const Subject& subject) {
  std::vector<Part> parts;
  std::uint64_t triangles = 0;
  for (std::uint32_t index = 0; index < subject.scene.nodes.size(); ++index) {
    const scene::Node& node = subject.scene.nodes[index];
    if (node.mesh < 0 || !subject.holds(index)) continue;
    const std::vector<scene::Primitive>& primitives = subject.scene.meshes[node.mesh].primitives;
    for (std::uint32_t primitive = 0; primitive < primitives.size(); ++primitive) {
      const auto& [geometry, material] = primitives[primitive];
      if (geometry->topology != scene::Topology::triangles || geometry->indices.empty()) continue;
      for (std::uint32_t copy = 0; copy < (node.instances ? node.instances->size() : 1); ++copy) {
        const glm::dmat3 basis(transform_of(subject, index, copy));
        parts.push_back({index, primitive, copy, geometry.get(), material, normal_matrix_of(basis),
                         glm::determinant(basis) < 0, static_cast<std::uint32_t>(triangles)});
        triangles += parts.back().triangle_count();
        if (triangles > most_triangles)
          fail("a bake takes at most {} triangles, with each instance counted", most_triangles);
      }
    }
  }
  return parts;
}

}  // namespace

Surfaces::Surfaces(const Subject& subject) : parts_(parts_of(subject)) {
  if (parts_.empty()) return;
  scene::Box box;
  for (const Part& part : parts_) {
    const glm::dmat4 transform = transform_of(subject, part.node, part.copy);
    for (const vec3& position : part.geometry->positions) box.add(glm::dvec3(transform * glm::dvec4(position, 1)));
  }
  centre_ = box.center();
  unit_ = box.radius() > 0 ? box.radius() : 1;
  triangles_.resize(parts_.back().first_triangle + parts_.back().triangle_count());
  parallel_for(parts_.size(), [&](std::size_t index) {
    const Part& part = parts_[index];
    const glm::dmat4 transform = transform_of(subject, part.node, part.copy);
    for (std::size_t i = 0; i < 3 * std::size_t{part.triangle_count()}; ++i) {
      Triangle& triangle = triangles_[part.first_triangle + i / 3];
      triangle.corners[i % 3] =
          from_world(transform * glm::dvec4(part.geometry->positions[part.geometry->indices[i]], 1));
      triangle.part = index;
    }
  });
}

vec3 Surfaces::face_normal(std::uint32_t triangle) const {
  const vec3 normal = unit_or_zero(triangles_[triangle].cross());
  return part_of(triangle).mirrored ? -normal : normal;
}

Point Surfaces::point_at(Spot spot, bool back) const {
  const std::array<vec3, 3>& corners = triangles_[spot.triangle].corners;
  const Part& part = part_of(spot.triangle);
  const vec3 face = face_normal(spot.triangle);
  vec3 normal = face;
  if (!part.geometry->normals.empty())
    normal = unit_or_zero(part.normal_matrix * attribute_at(part.geometry->normals, spot));
  if (glm::dot(normal, face) <= 0) normal = face;
  const float lift = 0x1p-18F * greatest(glm::abs(corners[0]) + glm::abs(corners[1]) + glm::abs(corners[2]));
  const float side = back ? -1 : 1;
  return {mix_corners(corners, spot.weights) + face * (side * lift), normal * side, face * side, lift};
}

}  // namespace tripod::bake
