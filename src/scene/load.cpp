#include "scene/load.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "scene/ply.hpp"

namespace tripod::scene {

Scene load_model(const std::filesystem::path& path, const LoadOptions& options) {
  const std::string extension = lower_extension(path);
  if (std::ranges::contains(std::array{".splat", ".ksplat", ".spz", ".sog"}, extension))
    fail("{}: {} files are not supported; convert the splats to an uncompressed .ply", path.string(), extension);
  if (extension == ".lightmap") fail("{}: this is a bake; name its scene, and add --lightmap", path.string());
  if (extension != ".ply") return load_gltf(path, options);
  if (!options.scene.empty() || !options.variant.empty())
    fail("{}: a .ply file has no scenes or variants to choose from", path.string());
  return load_ply(read_file(path), path);
}

}  // namespace tripod::scene
