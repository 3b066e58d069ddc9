#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "scene/gltf/container.hpp"
#include "scene/gltf/sections.hpp"

namespace tripod::scene {
namespace gltf {
namespace {

constexpr std::string_view known_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_gaussian_splatting",
    "KHR_implicit_shapes",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_physics_rigid_bodies",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",  // Metadata, with no bearing on the picture.
    "MOZ_lightmap",
};

void check_version(Json asset) {
  if (!asset) asset.refuse("is missing, so this is not a glTF file");
  const std::string_view version = asset["version"].text();
  if (version != "2" && !version.starts_with("2.")) {
    asset["version"].refuse("glTF {} is not supported; convert the file to glTF 2.0", version);
  }
  if (const std::string_view least = asset["minVersion"].text_or("2.0"); least != "2.0") {
    asset["minVersion"].refuse("the file needs glTF {}, and only 2.0 is supported", least);
  }
}

void read_extensions(Json root, Notes& notes, Scene& scene) {
  for (const Json json : root["extensionsRequired"].items()) {
    if (std::ranges::contains(known_extensions, json.text())) continue;
    json.refuse("the file requires {}, which is not supported; export it without that extension", json.text());
  }
  for (const Json json : root["extensionsUsed"].items()) {
    scene.extensions.emplace_back(json.text());
    if (std::ranges::contains(known_extensions, json.text())) continue;
    notes.add({"unknown_extensions", json, formatted("{} is not supported, and is ignored", json.text())});
  }
}

Scene read_scene(const Blob& file, const std::filesystem::path& path, const LoadOptions& options) {
  const Container container = open_container(file);
  const JsonDocument document(container.json);
  const Json root = document.root();
  Scene scene;
  Notes notes(path.filename(), scene);
  check_version(root["asset"]);
  read_extensions(root, notes, scene);

  Files files(path, options.asset_root, notes);
  Allowance allowance;
  allowance.add_input(file.size());
  const Accessors accessors(root, read_buffer_views(root, container.binary, files, allowance), allowance);
  const Source source{.root = root, .options = options, .accessors = accessors, .files = files, .notes = notes};
  read_materials(source, scene);
  read_images(source, path.native(), scene);
  read_meshes(source, scene);
  read_cameras(source, scene);
  read_lights(source, scene);
  read_skins(source, scene);
  read_nodes(source, scene);
  read_hierarchy(source, scene);
  read_animations(source, scene);
  read_physics(source, scene);

  notes.finish();
  scene.files = files.paths_read();
  scene.files.insert(scene.files.begin(), path);
  return scene;
}

}  // namespace
}  // namespace gltf

Scene load_gltf(const Blob& bytes, const std::filesystem::path& path, const LoadOptions& options) {
  return with_context(path.native(), [&] {
    try {
      return gltf::read_scene(bytes, path, options);
    } catch (const std::bad_alloc&) {
      fail("out of memory: the model is too large for this machine");
    }
  });
}

Scene load_gltf(const std::filesystem::path& path, const LoadOptions& options) {
  return load_gltf(read_file(path), path, options);
}

}  // namespace tripod::scene
