#include "scene/skinning.hpp"

namespace tripod::scene {

std::vector<glm::dmat4> joint_matrices(const Skin& skin, const Placement& placement) {
  std::vector<glm::dmat4> matrices(skin.joints.size());
  for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
    matrices[joint] = placement.world[skin.joints[joint]] * skin.inverse_bind[joint];
  }
  return matrices;
}

}  // namespace tripod::scene
