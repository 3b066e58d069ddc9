#pragma once

#include "scene/geometry.hpp"
#include "scene/gltf/json.hpp"

namespace tripod::scene::gltf {

enum class Mode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Mode read_mode(Json primitive);
Topology topology_of(Mode mode);

/// Rewrites strips, loops and fans as lists. Returns false if indices were left over and had to be dropped.
bool unroll(Mode mode, std::vector<std::uint32_t>& indices);

/// Renumbers the indices to skip unused vertices, and returns those in use, in order; or nothing if all of them are.
/// The work follows the number of indices, since many primitives may each use a little of one large accessor.
std::vector<std::uint32_t> compact(std::vector<std::uint32_t>& indices, std::size_t vertex_count);

}  // namespace tripod::scene::gltf
