#pragma once

#include "scene/geometry.hpp"

namespace tripod::scene {

/// Gives triangles with normals the tangents that MikkTSpace would, in glTF's convention. A vertex that needs several
/// is split, with all its attributes.
void generate_tangents(Geometry& geometry, std::size_t uv_set);

/// Replaces normals of zero length with those of the faces around them. Returns whether there were any.
bool repair_normals(Geometry& geometry);

/// Points tangents of zero length across their normals. Returns whether there were any.
bool repair_tangents(Geometry& geometry);

}  // namespace tripod::scene
