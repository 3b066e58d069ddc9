// Any bytes are either refused with an Error, or give a scene that keeps the promises the renderer relies on.
#include "scene/gltf.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/parallel.hpp"
#include "scene/animation.hpp"
#include "scene/bounds.hpp"
#include "tripod/error.hpp"

namespace {

using namespace tripod;
using namespace tripod::scene;

void require(bool holds) {
  if (!holds) std::abort();
}

void check_attributes(const auto& owner, std::size_t vertices) {
  const auto check = [&](const auto& values) {
    require(values.empty() || values.size() == vertices);
    for (const auto& value : values) {
      for (int i = 0; i < value.length(); ++i) require(std::isfinite(value[i]));
    }
  };
  check(owner.positions);
  check(owner.normals);
  check(owner.tangents);
  check(owner.colors);
  for (const auto& uvs : owner.uv_sets) check(uvs);
}

void check_geometry(const Geometry& geometry) {
  const std::size_t vertices = geometry.positions.size();
  require(!geometry.indices.empty() && geometry.indices.size() % corners_of(geometry.topology) == 0);
  require(std::ranges::max(geometry.indices) == vertices - 1);
  require(geometry.influences.size() == vertices * geometry.influences_per_vertex);
  check_attributes(geometry, vertices);
  for (const MorphTarget& target : geometry.morph_targets) check_attributes(target, vertices);
}

// A model is confined to its folder, so one in an empty folder can read nothing.
struct EmptyFolder {
  std::string path = std::filesystem::temp_directory_path() / "tripod-fuzz-XXXXXX";
  EmptyFolder() { require(mkdtemp(path.data()) != nullptr); }
  ~EmptyFolder() { std::filesystem::remove(path); }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const EmptyFolder folder;
  static const auto one_worker = limit_workers(1);
  try {
    Scene scene = load_gltf(Blob(std::vector(data, data + size)), folder.path + "/model.glb", {.allow_missing = true});
    for (const Mesh& mesh : scene.meshes) {
      for (const Primitive& primitive : mesh.primitives) check_geometry(*primitive.geometry);
    }
    const std::vector<int> all = choose_animations(scene, "all");
    scene_bounds(scene, all);
    animate(scene, all, 0.3);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
