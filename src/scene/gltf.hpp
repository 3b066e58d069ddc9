#pragma once

#include <filesystem>
#include <string>

#include "scene/scene.hpp"

namespace tripod::scene {

struct LoadOptions {
  std::filesystem::path asset_root;  ///< The model may read files under this as well as under its own folder.
  bool allow_missing = false;        ///< A missing image becomes magenta, with a warning.
  std::string scene;                 ///< A name or an index; empty for the file's default.
  std::string variant;               ///< KHR_materials_variants, a name or an index; empty for none.
};

/// Reads a .gltf or .glb whole, or throws an Error that names the file, the JSON path and the cause.
Scene load_gltf(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same for a file that is already in memory. `path` names it in messages, and says where its other files are.
Scene load_gltf(const Blob& bytes, const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace tripod::scene
