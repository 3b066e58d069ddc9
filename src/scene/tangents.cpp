// The method is that of Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008). Vertices with equal position,
// normal and UV count as one. Around each, triangles that share edges and are mirrored alike form a fan, whose tangent
// is the mean of theirs, projected across the normal and weighted by the angle at the vertex.
#include "scene/tangents.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>
#include <numeric>
#include <span>
#include <unordered_map>

#include "base/parallel.hpp"

namespace tripod::scene {
namespace {

constexpr std::size_t grain = 2048;
constexpr std::uint32_t none = ~0U;

bool is_zero(glm::vec3 v) { return glm::dot(v, v) < 1e-12F; }

// In double, so that neither a tiny nor a huge model runs out of range.
glm::vec3 unit_or_zero(glm::dvec3 v) {
  const double length = glm::length(v);
  return length > 0 && std::isfinite(length) ? glm::vec3(v * (1 / length)) : glm::vec3(0);
}

glm::vec3 across(glm::vec3 normal, glm::vec3 v) { return unit_or_zero(v - normal * glm::dot(normal, v)); }

glm::vec3 any_across(glm::vec3 normal) {
  return across(normal, std::abs(normal.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0));
}

// Abramowitz and Stegun 4.4.45, good to 7e-5: ample for a weight, and quick.
float angle_between(glm::vec3 a, glm::vec3 b) {
  const float cosine = glm::dot(a, b);
  const float x = std::min(std::abs(cosine), 1.0F);
  const float angle = std::sqrt(1 - x) * (1.5707288F + x * (-0.2121144F + x * (0.0742610F - x * 0.0187293F)));
  return cosine < 0 ? std::numbers::pi_v<float> - angle : angle;
}

std::uint32_t next_corner(std::uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
std::uint32_t previous_corner(std::uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }

// The direction in which u grows, and the handedness: 0 if the triangle has no area, in space or in the texture.
glm::vec4 triangle_tangent(const Geometry& geometry, std::span<const glm::vec2> uvs, const std::uint32_t* vertex) {
  const glm::dvec3 origin = geometry.positions[vertex[0]];
  const glm::dvec3 edge1 = glm::dvec3(geometry.positions[vertex[1]]) - origin;
  const glm::dvec3 edge2 = glm::dvec3(geometry.positions[vertex[2]]) - origin;
  const glm::dvec2 uv1 = glm::dvec2(uvs[vertex[1]]) - glm::dvec2(uvs[vertex[0]]);
  const glm::dvec2 uv2 = glm::dvec2(uvs[vertex[2]]) - glm::dvec2(uvs[vertex[0]]);
  const double area = uv1.x * uv2.y - uv1.y * uv2.x;
  if (area == 0 || edge1 == glm::dvec3(0) || edge2 == glm::dvec3(0) || edge1 == edge2) return glm::vec4(0);
  // glTF's v runs down the image and its bitangent up, so an unmirrored triangle has a negative area.
  return {unit_or_zero((edge1 * uv2.y - edge2 * uv1.y) / area), area < 0 ? 1 : -1};
}

class Fans {
 public:
  Fans(const Geometry& geometry, std::span<const glm::vec2> uvs)
      : geometry_(geometry), faces_(geometry.indices.size() / 3), fan_(geometry.indices.size()), tangent_(fan_.size()) {
    parallel_ranges(faces_.size(), grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) faces_[i] = triangle_tangent(geometry, uvs, &geometry.indices[i * 3]);
    });
    const std::size_t welded_count = weld(uvs);

    std::vector<std::uint32_t> start(welded_count + 2);
    std::vector<std::uint32_t> corners(fan_.size());
    for (const std::uint32_t vertex : geometry.indices) ++start[welded_[vertex] + 2];
    std::partial_sum(start.begin(), start.end(), start.begin());
    for (std::uint32_t corner = 0; corner < corners.size(); ++corner) corners[start[welded_at(corner) + 1]++] = corner;

    parallel_ranges(welded_count, grain, [&](std::size_t begin, std::size_t end) {
      std::vector<Edge> edges;
      for (std::size_t vertex = begin; vertex < end; ++vertex) {
        const auto around = std::span(corners).subspan(start[vertex], start[vertex + 1] - start[vertex]);
        if (around.empty()) continue;
        join(around, edges);
        average(around);
      }
    });
  }

  /// A fan is known by one of its corners.
  std::uint32_t fan_of(std::size_t corner) const { return fan_[corner]; }
  glm::vec4 tangent_of(std::uint32_t fan) const { return {tangent_[fan], handedness(fan) < 0 ? -1 : 1}; }

 private:
  using Edge = std::pair<std::uint64_t, std::uint32_t>;  // Its far end and handedness; the corner it arrives at.

  std::size_t weld(std::span<const glm::vec2> uvs) {
    const meshopt_Stream streams[] = {{geometry_.positions.data(), sizeof(glm::vec3), sizeof(glm::vec3)},
                                      {geometry_.normals.data(), sizeof(glm::vec3), sizeof(glm::vec3)},
                                      {uvs.data(), sizeof(glm::vec2), sizeof(glm::vec2)}};
    welded_.resize(uvs.size());
    return meshopt_generateVertexRemapMulti(welded_.data(), nullptr, uvs.size(), uvs.size(), streams,
                                            std::size(streams));
  }

  std::uint32_t welded_at(std::uint32_t corner) const { return welded_[geometry_.indices[corner]]; }
  float handedness(std::uint32_t corner) const { return faces_[corner / 3].w; }
  std::uint64_t edge_key(std::uint32_t far) const { return std::uint64_t{welded_at(far)} << 1 | (handedness(far) < 0); }

  std::uint32_t find(std::uint32_t corner) {
    while (fan_[corner] != corner) corner = fan_[corner] = fan_[fan_[corner]];
    return corner;
  }

  // Union-find over the corners at one vertex. Those of triangles with no area go along with any other.
  void join(std::span<const std::uint32_t> around, std::vector<Edge>& edges) {
    edges.clear();
    for (const std::uint32_t corner : around) {
      fan_[corner] = corner;
      if (handedness(corner) != 0) edges.emplace_back(edge_key(previous_corner(corner)), corner);
    }
    std::ranges::sort(edges);
    for (const std::uint32_t corner : around) {
      if (handedness(corner) == 0) {
        fan_[corner] = edges.empty() ? around[0] : edges[0].second;
        continue;
      }
      const std::uint64_t leaving = edge_key(next_corner(corner));
      const auto match = std::ranges::lower_bound(edges, leaving, {}, &Edge::first);
      if (match != edges.end() && match->first == leaving) fan_[find(corner)] = find(match->second);
    }
    for (const std::uint32_t corner : around) fan_[corner] = find(corner);
  }

  void average(std::span<const std::uint32_t> around) {
    const auto position = [&](std::uint32_t corner) { return geometry_.positions[geometry_.indices[corner]]; };
    const glm::vec3 normal = unit_or_zero(geometry_.normals[geometry_.indices[around[0]]]);
    for (const std::uint32_t corner : around) {
      const float angle = angle_between(across(normal, position(next_corner(corner)) - position(corner)),
                                        across(normal, position(previous_corner(corner)) - position(corner)));
      tangent_[fan_[corner]] += across(normal, faces_[corner / 3]) * angle;
    }
    for (const std::uint32_t corner : around) {
      if (fan_[corner] != corner) continue;
      tangent_[corner] = is_zero(tangent_[corner]) ? any_across(normal) : unit_or_zero(tangent_[corner]);
    }
  }

  const Geometry& geometry_;
  std::vector<glm::vec4> faces_;
  std::vector<std::uint32_t> welded_;
  std::vector<std::uint32_t> fan_;
  std::vector<glm::vec3> tangent_;
};

void append_copies(Geometry& geometry, std::span<const std::uint32_t> originals) {
  const auto extend = [&](auto& values, std::size_t per_vertex = 1) {
    if (values.empty()) return;
    values.reserve(values.size() + originals.size() * per_vertex);
    for (const std::uint32_t vertex : originals) {
      for (std::size_t i = 0; i < per_vertex; ++i) values.push_back(values[vertex * per_vertex + i]);
    }
  };
  const auto extend_attributes = [&](auto& owner) {
    extend(owner.positions);
    extend(owner.normals);
    extend(owner.tangents);
    extend(owner.colors);
    for (auto& uvs : owner.uv_sets) extend(uvs);
  };
  extend_attributes(geometry);
  extend(geometry.influences, geometry.influences_per_vertex);
  for (MorphTarget& target : geometry.morph_targets) extend_attributes(target);
}

}  // namespace

void generate_tangents(Geometry& geometry, std::size_t uv_set) {
  const Fans fans(geometry, geometry.uv_sets[uv_set]);
  std::vector<std::uint32_t> fan_of_vertex(geometry.positions.size(), none);
  std::vector<std::uint32_t> originals;
  std::unordered_map<std::uint64_t, std::uint32_t> copies;  // By vertex and fan.
  for (std::size_t corner = 0; corner < geometry.indices.size(); ++corner) {
    std::uint32_t& vertex = geometry.indices[corner];
    const std::uint32_t fan = fans.fan_of(corner);
    if (fan_of_vertex[vertex] == none) fan_of_vertex[vertex] = fan;
    if (fan_of_vertex[vertex] == fan) continue;
    const auto [copy, is_new] = copies.try_emplace(std::uint64_t{vertex} << 32 | fan, fan_of_vertex.size());
    if (is_new) {
      originals.push_back(vertex);
      fan_of_vertex.push_back(fan);
    }
    vertex = copy->second;
  }
  append_copies(geometry, originals);
  geometry.tangents.resize(fan_of_vertex.size());
  std::ranges::transform(fan_of_vertex, geometry.tangents.begin(),
                         [&](std::uint32_t fan) { return fan == none ? glm::vec4(1, 0, 0, 1) : fans.tangent_of(fan); });
}

bool repair_normals(Geometry& geometry) {
  if (std::ranges::none_of(geometry.normals, [](glm::vec3 normal) { return is_zero(normal); })) return false;
  std::vector<glm::dvec3> sums(geometry.normals.size());
  for (std::size_t first = 0; geometry.topology == Topology::triangles && first < geometry.indices.size(); first += 3) {
    const auto corner = [&](std::size_t i) { return glm::dvec3(geometry.positions[geometry.indices[first + i]]); };
    const glm::dvec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    for (std::size_t i = 0; i < 3; ++i) sums[geometry.indices[first + i]] += face;
  }
  for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
    glm::vec3& normal = geometry.normals[vertex];
    if (is_zero(normal)) normal = unit_or_zero(sums[vertex]);
    if (is_zero(normal)) normal = {0, 0, 1};
  }
  return true;
}

bool repair_tangents(Geometry& geometry) {
  bool repaired = false;
  for (std::size_t vertex = 0; vertex < geometry.tangents.size(); ++vertex) {
    if (!is_zero(geometry.tangents[vertex])) continue;
    geometry.tangents[vertex] = {any_across(unit_or_zero(geometry.normals[vertex])), 1};
    repaired = true;
  }
  return repaired;
}

}  // namespace tripod::scene
