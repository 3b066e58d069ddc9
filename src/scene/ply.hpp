#pragma once

#include "scene/scene.hpp"

namespace tripod::scene {

/// Reads 3D Gaussian splats as one node, in the file's coordinates, or throws an Error that names `path` and the cause.
Scene load_ply(Bytes file, const std::filesystem::path& path);

}  // namespace tripod::scene
