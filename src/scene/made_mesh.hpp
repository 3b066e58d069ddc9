#pragma once

#include "base/hash.hpp"
#include "scene/scene.hpp"

namespace tripod::scene {

/// What a tripod::Mesh holds.
struct MadeMesh {
  Scene scene;    ///< One mesh and its material, on no node.
  Hash identity;  ///< Equal for meshes of equal arrays.
};

}  // namespace tripod::scene
