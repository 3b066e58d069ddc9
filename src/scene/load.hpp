#pragma once

#include "scene/gltf.hpp"

namespace tripod::scene {

/// Reads a .ply of Gaussian splats, or else glTF.
Scene load_model(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace tripod::scene
