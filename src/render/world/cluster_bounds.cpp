// A box, and a cone of normals (Shirman and Abi-Ezzi 1993).
#include "render/world/cluster_bounds.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "render/world/packing.h"

namespace tripod::render {
namespace {

/// Added to the spread. It covers rounding, and leaves triangles that are seen nearly edge on to the exact test.
constexpr float spread_margin = 0.02F;

/// One vector for each triangle, axis by axis, so that loops over them vectorise.
struct Vectors {
  std::array<float, glsl::cluster_triangles> x{}, y{}, z{};

  glm::vec3 operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
  void set(std::size_t i, const glm::vec3& v) { x[i] = v.x, y[i] = v.y, z[i] = v.z; }
};

/// `scale` brings the edges to about 1, so that their products stay within a float's range.
void fit_cone(const Vectors& first, const Vectors& second, float scale, glsl::ClusterBounds& bounds) {
  Vectors normals;
  for (std::size_t i = 0; i < glsl::cluster_triangles; ++i) {
    const glm::vec3 normal = glm::cross(first[i] * scale, second[i] * scale);
    normals.set(i, normal * (1 / std::sqrt(glm::dot(normal, normal) + 1e-37F)));
  }
  glm::vec3 sum(0);
  for (std::size_t i = 0; i < glsl::cluster_triangles; ++i) sum += normals[i];
  if (!(glm::dot(sum, sum) > 0.25F)) return;
  bounds.axis = glsl::pack_direction(sum);
  const glm::vec3 axis = glsl::unpack_direction(bounds.axis);
  float cosine = 1;
  // A triangle with no area has no normal, and is never drawn.
  for (std::size_t i = 0; i < glsl::cluster_triangles; ++i)
    if (normals[i] != glm::vec3(0)) cosine = std::min(cosine, glm::dot(normals[i], axis));
  if (cosine > 0) bounds.spread = std::sqrt(1 - cosine * cosine) + spread_margin;
}

}  // namespace

glsl::ClusterBounds bounds_of_cluster(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices,
                                      const glm::vec3& origin) {
  glm::vec3 low = positions[indices[0]], high = low;
  Vectors first, second;
  for (std::size_t i = 0; i < indices.size() / 3; ++i) {
    const glm::vec3 a = positions[indices[3 * i]], b = positions[indices[3 * i + 1]], c = positions[indices[3 * i + 2]];
    low = glm::min(low, glm::min(a, glm::min(b, c)));
    high = glm::max(high, glm::max(a, glm::max(b, c)));
    first.set(i, b - a);
    second.set(i, c - a);
  }
  glsl::ClusterBounds bounds{
      .centre = ((low - origin) + (high - origin)) / 2.0F, .extent = (high - low) / 2.0F, .spread = 1};
  fit_cone(first, second, 1 / std::max({bounds.extent.x, bounds.extent.y, bounds.extent.z, 1e-30F}), bounds);
  return bounds;
}

}  // namespace tripod::render
