#include <map>
#include <utility>

#include "base/format.hpp"
#include "scene/choose.hpp"
#include "scene/gltf/primitive.hpp"
#include "scene/gltf/sections.hpp"
#include "scene/gltf/splats.hpp"
#include "scene/lightmap.hpp"

namespace tripod::scene::gltf {
namespace {

// A primitive as the file lists it.
struct Use {
  Json json;
  std::size_t mesh;
  int material;
  std::size_t job;
};

// A geometry to decode, for one primitive or several.
struct Job {
  Json json;
  int tangent_uv_set;
  DecodedPrimitive result;
};

int read_variants(const Source& source, Scene& scene) {
  for (const Json json : source.root.extension("KHR_materials_variants")["variants"].items()) {
    scene.variant_names.push_back(name_of(json));
  }
  return source.options.variant.empty() ? -1 : choose("variant", scene.variant_names, source.options.variant);
}

Json material_reference(Json primitive, int variant) {
  if (splat_extension(primitive)) return {};
  for (const Json mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
    for (const Json listed : mapping["variants"].items()) {
      if (std::cmp_equal(listed.integer(), variant)) return mapping["material"];
    }
  }
  return primitive["material"];
}

int tangent_uv_set(const Material& material, Json json) {
  if (material.unlit) return -1;
  for (const Slot slot : {Slot::normal, Slot::clearcoat_normal, Slot::anisotropy}) {
    if (material.texture(slot).image >= 0) return material.texture(slot).uv_set;
  }
  // Even at strength 0, since that can be animated.
  return json.extension("KHR_materials_anisotropy") ? 0 : -1;
}

// Equal for primitives that decode to the same geometry.
std::string geometry_key(Json primitive, int tangent_uv_set) {
  std::string key;
  const auto add = [&](Json reference) {
    key.append(reference ? std::to_string(reference.integer()) : "").append(",");
  };
  const auto add_attributes = [&](Json attributes) {
    for (const auto& [name, reference] : attributes.members()) {
      key.append(std::to_string(name.size())).append(":").append(name);
      add(reference);
    }
    key += ';';
  };
  const Json draco = primitive.extension("KHR_draco_mesh_compression");
  for (const Json reference : {primitive["mode"], primitive["indices"], draco["bufferView"]}) add(reference);
  add_attributes(primitive["attributes"]);
  add_attributes(draco["attributes"]);
  for (const Json target : primitive["targets"].items()) add_attributes(target);
  if (const Json splats = splat_extension(primitive)) {
    for (const char* property : {"kernel", "projection", "colorSpace", "sortingMethod"})
      key += formatted("{:?}", splats[property].text_or(""));
  }
  return key + std::to_string(primitive["attributes"]["TANGENT"] ? -1 : tangent_uv_set);
}

void check_uv_sets(const Use& use, const Scene& scene, Notes& notes) {
  std::vector<Texture> textures(std::from_range, scene.materials[use.material].textures);
  if (const PaintedLight* light = painted_light(scene, use.material)) textures.push_back(light->texture);
  for (const Texture& texture : textures) {
    if (texture.image < 0) continue;
    const std::string name = "TEXCOORD_" + std::to_string(texture.uv_set);
    if (use.json["attributes"][name]) continue;
    notes.add({"missing_uv_sets", use.json, formatted("has no {}, which materials[{}] uses", name, use.material)});
    return;
  }
}

}  // namespace

void read_meshes(const Source& source, Scene& scene) {
  const int variant = read_variants(source, scene);
  const std::vector<Json> materials = source.root["materials"].items();
  std::vector<Use> uses;
  std::vector<Job> jobs;
  std::map<std::string, std::size_t> job_of_key;
  for (const Json mesh : source.root["meshes"].items()) {
    for (const Json json : mesh["primitives"].items()) {
      int material = material_reference(json, variant).index_or_none(materials.size(), "materials");
      const int uv_set = material < 0 ? -1 : tangent_uv_set(scene.materials[material], materials[material]);
      if (material < 0) {
        material = static_cast<int>(materials.size());
        scene.materials.resize(materials.size() + 1);
      }
      const auto [entry, is_new] = job_of_key.try_emplace(geometry_key(json, uv_set), jobs.size());
      if (is_new) jobs.push_back({.json = json, .tangent_uv_set = uv_set});
      uses.push_back({.json = json, .mesh = scene.meshes.size(), .material = material, .job = entry->second});
    }
    scene.meshes.push_back({.name = name_of(mesh)});
  }

  decode_each(jobs.size(), [&](std::size_t index) {
    jobs[index].result = decode_primitive(jobs[index].json, jobs[index].tangent_uv_set, source.accessors);
  });

  for (const Use& use : uses) {
    const auto& [geometry, fallbacks] = jobs[use.job].result;
    for (const Fallback& fallback : fallbacks) source.notes.add({fallback.counter, use.json, fallback.message});
    if (!geometry) continue;
    check_uv_sets(use, scene, source.notes);
    scene.meshes[use.mesh].primitives.push_back({.geometry = geometry, .material = use.material});
  }
}

}  // namespace tripod::scene::gltf
