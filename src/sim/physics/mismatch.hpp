#pragma once

#include "sim/physics/rig.hpp"
#include "tripod/report.hpp"

namespace tripod::sim::physics {

/// Compares each model's visible triangles with the solid colliders that stand for it, and lists those that are further
/// apart than 2% of the model's diagonal, or than 5 cm. The greatest comes first.
std::vector<ColliderMismatch> find_mismatches(const Rig& rig, const scene::Scene& scene);

}  // namespace tripod::sim::physics
