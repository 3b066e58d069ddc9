#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "scene/gltf/properties.hpp"
#include "scene/gltf/sections.hpp"
#include "scene/lightmap.hpp"

namespace tripod::scene::gltf {
namespace {

// OpenGL's numbers, as glTF uses them.
enum : std::uint64_t {
  nearest = 9728,
  linear = 9729,
  nearest_mipmap_nearest = 9984,
  linear_mipmap_nearest = 9985,
  nearest_mipmap_linear = 9986,
  linear_mipmap_linear = 9987,
  repeat = 10497,
  clamp_to_edge = 33071,
  mirrored_repeat = 33648,
};

// One of `allowed`; the first is the default.
std::uint64_t read_choice(Json json, std::initializer_list<std::uint64_t> allowed, Notes& notes) {
  const std::uint64_t value = json.integer_or(*allowed.begin());
  if (std::ranges::contains(allowed, value)) return value;
  notes.add({"unknown_values", json, formatted("{} is not known, so the default is used", value)});
  return *allowed.begin();
}

Wrap read_wrap(Json json, Notes& notes) {
  const std::uint64_t wrap = read_choice(json, {repeat, clamp_to_edge, mirrored_repeat}, notes);
  return wrap == repeat ? Wrap::repeat : wrap == clamp_to_edge ? Wrap::clamp : Wrap::mirror;
}

Sampler read_sampler(Json json, Notes& notes) {
  const std::uint64_t min = read_choice(
      json["minFilter"],
      {linear_mipmap_linear, nearest_mipmap_linear, linear_mipmap_nearest, nearest_mipmap_nearest, linear, nearest},
      notes);
  const bool mag_linear = read_choice(json["magFilter"], {linear, nearest}, notes) == linear;
  // OpenGL's default pair, which many exporters write unasked. Taken literally it only makes edges jagged.
  const bool is_default = mag_linear && min == nearest_mipmap_linear;
  return {.wrap_u = read_wrap(json["wrapS"], notes),
          .wrap_v = read_wrap(json["wrapT"], notes),
          .mag_linear = mag_linear,
          .min_linear = is_default || min == linear || min == linear_mipmap_nearest || min == linear_mipmap_linear,
          .mip = min <= linear                  ? MipFilter::none
                 : min <= linear_mipmap_nearest ? MipFilter::nearest
                                                : MipFilter::linear};
}

Json image_reference(Json texture) {
  for (const std::string_view extension : {"EXT_texture_webp", "KHR_texture_basisu"}) {
    if (const Json source = texture.extension(extension)["source"]) return source;
  }
  return texture["source"];
}

std::vector<Texture> read_textures(const Source& source) {
  std::vector<Sampler> samplers;
  for (const Json json : source.root["samplers"].items()) samplers.push_back(read_sampler(json, source.notes));
  const std::size_t image_count = source.root["images"].items().size();
  std::vector<Texture> textures;
  for (const Json json : source.root["textures"].items()) {
    const int sampler = json["sampler"].index_or_none(samplers.size(), "samplers");
    textures.push_back({.image = image_reference(json).index_or_none(image_count, "images"),
                        .sampler = sampler < 0 ? Sampler() : samplers[sampler]});
    if (textures.back().image < 0) source.notes.add({"sourceless_textures", json, "has no image, and is ignored"});
  }
  return textures;
}

Texture read_texture_use(Json json, std::span<const Texture> textures, Notes& notes, int default_uv_set = 0) {
  Texture texture = textures[json["index"].index(textures.size(), "textures")];
  texture.uv_set = default_uv_set;
  for (const Json set : {json["texCoord"], json.extension("KHR_texture_transform")["texCoord"]}) {
    if (set) texture.uv_set = set.index(limits::attribute_sets, "UV sets allowed");
  }
  read_properties(json, texture_properties(), texture, notes);
  return texture;
}

AlphaMode read_alpha_mode(Json json, Notes& notes) {
  const std::string_view mode = json.text_or("OPAQUE");
  if (mode == "MASK") return AlphaMode::mask;
  if (mode == "BLEND") return AlphaMode::blend;
  if (mode != "OPAQUE") notes.add({"unknown_values", json, formatted(R"("{}" is not known, so OPAQUE is used)", mode)});
  return AlphaMode::opaque;
}

void read_specular_glossiness(Json json, Material& material, Notes& notes) {
  float glossiness = 1;
  material.specular_glossiness = true;
  material.base_color = glm::vec4(1);
  material.specular_color = glm::vec3(1);
  read_property(json["diffuseFactor"], {glm::value_ptr(material.base_color), 4}, {0, 1}, notes);
  read_property(json["specularFactor"], {glm::value_ptr(material.specular_color), 3}, {0, 1}, notes);
  read_property(json["glossinessFactor"], {&glossiness, 1}, {0, 1}, notes);
  material.roughness = 1 - glossiness;
}

Material read_material(Json json, std::span<const Texture> textures, Notes& notes) {
  Material material{.name = name_of(json),
                    .alpha_mode = read_alpha_mode(json["alphaMode"], notes),
                    .double_sided = json["doubleSided"].boolean_or(false),
                    .unlit = bool(json.extension("KHR_materials_unlit"))};
  read_properties(json, material_properties(), material, notes);
  if (const Json extension = json.extension("KHR_materials_pbrSpecularGlossiness")) {
    read_specular_glossiness(extension, material, notes);
  }
  for (const auto& [path, slot] : material_textures()) {
    if (material.specular_glossiness && path.starts_with("pbrMetallicRoughness")) continue;
    if (const Json use = json.find(path)) material.texture(slot) = read_texture_use(use, textures, notes);
  }
  return material;
}

std::map<int, PaintedLight> read_lightmaps(std::span<const Json> materials, std::span<const Texture> textures,
                                           Notes& notes) {
  std::map<int, PaintedLight> painted;
  for (std::size_t material = 0; material < materials.size(); ++material) {
    const Json json = materials[material].extension("MOZ_lightmap");
    if (!json) continue;
    PaintedLight light{.texture = read_texture_use(json, textures, notes, 1)};
    read_property(json["intensity"], {&light.intensity, 1}, {.low = 0}, notes);
    if (light.texture.image >= 0) painted.emplace(material, light);
  }
  return painted;
}

}  // namespace

void read_materials(const Source& source, Scene& scene) {
  const std::vector<Texture> textures = read_textures(source);
  const std::vector<Json> list = source.root["materials"].items();
  source.accessors.allowance().spend(list.size() * sizeof(Material), source.root["materials"]);
  scene.materials.reserve(list.size() + 1);
  for (const Json json : list) scene.materials.push_back(read_material(json, textures, source.notes));
  if (auto painted = read_lightmaps(list, textures, source.notes); !painted.empty())
    own_lightmap(scene).painted = std::move(painted);
}

}  // namespace tripod::scene::gltf
