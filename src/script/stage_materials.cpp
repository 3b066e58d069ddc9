// The scene's materials and their textures.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/file.hpp"
#include "base/format.hpp"
#include "scene/missing_image.hpp"
#include "script/registry.hpp"
#include "script/stage.hpp"
#include "script/suggest.hpp"
#include "tripod/image.hpp"

namespace tripod::script {
namespace {

using scene::Material;

constexpr auto alpha_modes = std::to_array<std::string_view>({"opaque", "mask", "blend"});
constexpr auto wrap_modes = std::to_array<std::string_view>({"repeat", "clamp", "mirror"});
constexpr auto filters = std::to_array<std::string_view>({"nearest", "linear"});
constexpr auto texture_names = std::to_array<std::string_view>(
    {"baseColorTexture", "metallicRoughnessTexture", "normalTexture", "occlusionTexture", "emissiveTexture",
     "specularTexture", "specularColorTexture", "clearcoatTexture", "clearcoatRoughnessTexture",
     "clearcoatNormalTexture", "sheenColorTexture", "sheenRoughnessTexture", "transmissionTexture", "thicknessTexture",
     "iridescenceTexture", "iridescenceThicknessTexture", "anisotropyTexture", "diffuseTransmissionTexture",
     "diffuseTransmissionColorTexture"});
static_assert(texture_names.size() == static_cast<std::size_t>(scene::Slot::count));

Blob stand_in_for(Stage& stage, const std::filesystem::path& missing) {
  if (!stage.options.allow_missing) fail("{}: not found (--allow-missing draws it in magenta)", missing.string());
  stage.scene().warnings.push_back(formatted("{}: not found, and is drawn in magenta", missing.string()));
  ++stage.scene().fallbacks["missing_images"];
  return scene::missing_image();
}

int image_from(Stage& stage, std::string_view file) {
  scene::Scene& scene = stage.scene_to_build();
  const std::filesystem::path path = stage.sources.resolve(file);
  if (const auto known = stage.images.find(path); known != stage.images.end()) return known->second;
  const bool found = std::filesystem::exists(path);
  scene.images.push_back({path.string(), found ? read_file(path) : stand_in_for(stage, path)});
  if (found) stage.sources.note(path);
  return stage.images[path] = static_cast<int>(scene.images.size()) - 1;
}

/// A script's own pixels go the way of a file's, as a PNG.
int image_from_pixels(Stage& stage, const Value& table) {
  std::array<std::uint32_t, 2> size{};
  require_field(table, "size");
  with_context("size", [&] { pixel_size(size)(table["size"]); });
  const std::vector<double> numbers = with_context("pixels", [&] { return table["pixels"].numbers(); });
  const std::size_t count = std::size_t{size[0]} * size[1], channels = numbers.size() / count;
  if (channels < 1 || channels > 4 || channels * count != numbers.size())
    fail("pixels: expected 1 to 4 numbers for each of {} pixels, got {} in all", count, numbers.size());
  stage.state.reserve(numbers.size());
  Image image{.shape = {size[0], size[1], static_cast<std::uint32_t>(channels)}};
  for (const double number : numbers) image.data.push_back(std::byte(std::lround(255 * std::clamp(number, 0.0, 1.0))));
  auto& images = stage.scene_to_build().images;
  images.push_back({"a script's pixels", Blob(encode_image(image, ImageFormat::png))});
  return static_cast<int>(images.size()) - 1;
}

Setter pair_of_numbers(glm::vec2& place) {
  return [&place](Value value) {
    place = value.is_number() ? glm::dvec2(value.number()) : glm::make_vec2(value.numbers(2).data());
  };
}

scene::Texture texture_from(Stage& stage, const Value& value) {
  if (!value.is_table()) return {.image = image_from(stage, value.text())};
  scene::Texture texture;
  scene::Sampler& sampler = texture.sampler;
  read_fields(value, {{"file", [&](Value file) { texture.image = image_from(stage, file.text()); }},
                      {"pixels", read_elsewhere},
                      {"size", read_elsewhere},
                      {"wrap", one_of(wrap_modes, sampler.wrap_u)},
                      {"filter", one_of(filters, sampler.mag_linear)},
                      {"offset", pair_of_numbers(texture.offset)},
                      {"scale", pair_of_numbers(texture.scale)},
                      {"rotation", &texture.rotation}});
  if (value["file"].is_nil() == value["pixels"].is_nil()) fail("give either a file, or pixels and their size");
  if (value["file"].is_nil()) texture.image = image_from_pixels(stage, value);
  sampler.wrap_v = sampler.wrap_u;
  sampler.min_linear = sampler.mag_linear;
  texture.rotation = glm::radians(texture.rotation);
  return texture;
}

Fields factor_fields(Material& m) {
  return {{"name", &m.name},
          {"baseColor", &m.base_color},
          {"metallic", &m.metallic, unit},
          {"roughness", &m.roughness, unit},
          {"emissive", &m.emissive},
          {"emissiveStrength", &m.emissive_strength, non_negative},
          {"alphaMode", one_of(alpha_modes, m.alpha_mode)},
          {"alphaCutoff", &m.alpha_cutoff, non_negative},
          {"doubleSided", &m.double_sided},
          {"unlit", &m.unlit},
          {"normalScale", &m.normal_scale},
          {"occlusionStrength", &m.occlusion_strength, unit},
          {"ior", &m.ior, {.low = 1}},
          {"specular", &m.specular, unit},
          {"specularColor", &m.specular_color},
          {"clearcoat", &m.clearcoat, unit},
          {"clearcoatRoughness", &m.clearcoat_roughness, unit},
          {"clearcoatNormalScale", &m.clearcoat_normal_scale},
          {"sheenColor", &m.sheen_color},
          {"sheenRoughness", &m.sheen_roughness, unit},
          {"transmission", &m.transmission, unit},
          {"thickness", &m.thickness, non_negative},
          {"attenuationDistance", &m.attenuation_distance, non_negative},
          {"attenuationColor", &m.attenuation_color},
          {"dispersion", &m.dispersion, non_negative},
          {"iridescence", &m.iridescence, unit},
          {"iridescenceIor", &m.iridescence_ior, {.low = 1}},
          {"iridescenceThicknessMin", &m.iridescence_thickness_min, non_negative},
          {"iridescenceThicknessMax", &m.iridescence_thickness_max, non_negative},
          {"anisotropy", &m.anisotropy, unit},
          {"anisotropyRotation",
           [&m](Value degrees) { m.anisotropy_rotation = static_cast<float>(glm::radians(degrees.number())); }},
          {"diffuseTransmission", &m.diffuse_transmission, unit},
          {"diffuseTransmissionColor", &m.diffuse_transmission_color}};
}

Fields fields_of_material(Stage& stage, int index) {
  Material& material = stage.scene().materials.at(index);
  Fields fields = factor_fields(material);
  for (std::size_t slot = 0; slot < texture_names.size(); ++slot) {
    scene::Texture& texture = material.textures[slot];
    fields.push_back({texture_names[slot], [&stage, &texture](Value value) { texture = texture_from(stage, value); }});
  }
  return fields;
}

int find_material(Stage& stage, std::string_view name) {
  const auto& materials = stage.scene().materials;
  const auto found = std::ranges::find(materials, name, &Material::name);
  stage.state.spend(found - materials.begin());
  if (found != materials.end()) return push_handle(stage, material_kind, static_cast<int>(found - materials.begin()));
  std::vector<std::string_view> names;
  for (const Material& material : materials)
    if (!material.name.empty()) names.push_back(material.name);
  fail("{}", unknown_name("material", name, names));
}

}  // namespace

const HandleKind material_kind{"material", fields_of_material,
                               [](Stage& stage, int /*index*/) { stage.changes.materials = true; }};

int material_from(Stage& stage, const Value& value) {
  if (!value.is_table() && !value.is_nil()) return index_of(value, material_kind);
  auto& materials = stage.scene_to_build().materials;
  stage.state.reserve(sizeof(Material));
  const int index = static_cast<int>(materials.size());
  materials.push_back({.metallic = 0, .roughness = 0.5F});
  read_fields(value, fields_of_material(stage, index));
  if (materials[index].base_color.a < 1 && value["alphaMode"].is_nil())
    materials[index].alpha_mode = scene::AlphaMode::blend;
  return index;
}

void define_materials(Stage& stage) {
  define_handles(stage, material_kind);
  stage.state.define("scene.material", [&](const Arguments& given) {
    return push_handle(stage, material_kind, material_from(stage, given[1]));
  });
  stage.state.define("scene.findMaterial",
                     [&](const Arguments& given) { return find_material(stage, given[1].text()); });
}

}  // namespace tripod::script
