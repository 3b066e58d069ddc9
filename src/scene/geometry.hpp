#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <vector>

namespace tripod::scene {

/// Strips, loops and fans are unrolled on load. A splat is a Gaussian: a position, a colour with opacity, and axes.
enum class Topology { triangles, lines, points, splats };

constexpr std::size_t corners_of(Topology topology) {
  return topology == Topology::triangles ? 3 : topology == Topology::lines ? 2 : 1;
}

/// Displacements. Each list is empty or has one entry per vertex.
struct MorphTarget {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec3> tangents;
  std::vector<std::vector<glm::vec2>> uv_sets;
  std::vector<glm::vec4> colors;
};

struct Influence {
  std::uint32_t joint;  ///< Index into Skin::joints, in range for every skin the geometry is used with.
  float weight;
};

struct SplatHarmonics;

/// Decoded, dequantised and checked: values are finite, indices are in range, every vertex is used, and each attribute
/// is empty or has one entry per vertex.
struct Geometry {
  Topology topology = Topology::triangles;
  std::vector<std::uint32_t> indices;  ///< Three per triangle, two per line, one per point or splat.
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;   ///< Empty: triangles are shaded flat, points and lines unlit.
  std::vector<glm::vec4> tangents;  ///< With normals, present whenever a material needs them and has UVs to make them.
  std::vector<std::vector<glm::vec2>> uv_sets;
  std::vector<glm::vec4> colors;
  std::vector<glm::mat3> splat_axes;                      ///< Rotation times standard deviations.
  std::shared_ptr<const SplatHarmonics> splat_harmonics;  ///< How their colours change with the view; may be null.
  std::uint32_t influences_per_vertex = 0;
  std::vector<Influence> influences;  ///< Vertex by vertex; each vertex's weights sum to 1.
  std::vector<MorphTarget> morph_targets;
};

}  // namespace tripod::scene
