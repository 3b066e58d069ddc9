#pragma once

#include "scene/geometry.hpp"

// Simple solids, centred on the origin with +Y as their axis, with normals, tangents and UVs. `segments` go around it.
namespace tripod::scene::shapes {

Geometry box(glm::vec3 size);
/// In XZ, facing +Y.
Geometry plane(glm::vec2 size);
Geometry sphere(float radius, int segments);
Geometry cylinder(float radius, float height, int segments);
Geometry cone(float radius, float height, int segments);
/// `height` is between the centres of the two ends.
Geometry capsule(float radius, float height, int segments);
/// `radius` reaches the middle of the tube.
Geometry torus(float radius, float tube_radius, int segments);

}  // namespace tripod::scene::shapes
