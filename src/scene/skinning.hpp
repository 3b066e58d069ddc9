#pragma once

#include "scene/scene.hpp"

namespace tripod::scene {

/// For each joint, from the mesh's bind pose to the world. The transform of the node that has the skin plays no part.
std::vector<glm::dmat4> joint_matrices(const Skin& skin, const Placement& placement);

}  // namespace tripod::scene
