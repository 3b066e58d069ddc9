#include "scene/gltf/properties.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace tripod::scene::gltf {
namespace {

template <auto member, class Object>
std::span<float> field(Object& object) {
  constexpr std::size_t bytes = sizeof(object.*member);
  return {reinterpret_cast<float*>(&(object.*member)), bytes / sizeof(float)};
}

constexpr Range unit{0, 1};
constexpr Range positive{.low = 0};

using M = Material;

constexpr Property<Material> material_table[] = {
    {"alphaCutoff", field<&M::alpha_cutoff>, positive},
    {"emissiveFactor", field<&M::emissive>, positive},
    {"normalTexture/scale", field<&M::normal_scale>},
    {"occlusionTexture/strength", field<&M::occlusion_strength>, unit},
    {"pbrMetallicRoughness/baseColorFactor", field<&M::base_color>, unit},
    {"pbrMetallicRoughness/metallicFactor", field<&M::metallic>, unit},
    {"pbrMetallicRoughness/roughnessFactor", field<&M::roughness>, unit},
    {"extensions/KHR_materials_anisotropy/anisotropyStrength", field<&M::anisotropy>, unit},
    {"extensions/KHR_materials_anisotropy/anisotropyRotation", field<&M::anisotropy_rotation>},
    {"extensions/KHR_materials_clearcoat/clearcoatFactor", field<&M::clearcoat>, unit},
    {"extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor", field<&M::clearcoat_roughness>, unit},
    {"extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale", field<&M::clearcoat_normal_scale>},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor", field<&M::diffuse_transmission>, unit},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor",
     field<&M::diffuse_transmission_color>, positive},
    {"extensions/KHR_materials_dispersion/dispersion", field<&M::dispersion>, positive},
    {"extensions/KHR_materials_emissive_strength/emissiveStrength", field<&M::emissive_strength>, positive},
    {"extensions/KHR_materials_ior/ior", field<&M::ior>, positive},
    {"extensions/KHR_materials_iridescence/iridescenceFactor", field<&M::iridescence>, unit},
    {"extensions/KHR_materials_iridescence/iridescenceIor", field<&M::iridescence_ior>, {.low = 1}},
    {"extensions/KHR_materials_iridescence/iridescenceThicknessMinimum", field<&M::iridescence_thickness_min>,
     positive},
    {"extensions/KHR_materials_iridescence/iridescenceThicknessMaximum", field<&M::iridescence_thickness_max>,
     positive},
    {"extensions/KHR_materials_sheen/sheenColorFactor", field<&M::sheen_color>, unit},
    {"extensions/KHR_materials_sheen/sheenRoughnessFactor", field<&M::sheen_roughness>, unit},
    {"extensions/KHR_materials_specular/specularFactor", field<&M::specular>, unit},
    {"extensions/KHR_materials_specular/specularColorFactor", field<&M::specular_color>, positive},
    {"extensions/KHR_materials_transmission/transmissionFactor", field<&M::transmission>, unit},
    {"extensions/KHR_materials_volume/thicknessFactor", field<&M::thickness>, positive},
    {"extensions/KHR_materials_volume/attenuationDistance", field<&M::attenuation_distance>, positive},
    {"extensions/KHR_materials_volume/attenuationColor", field<&M::attenuation_color>, unit},
};

constexpr TextureProperty texture_slots[] = {
    {"pbrMetallicRoughness/baseColorTexture", Slot::base_color},
    {"pbrMetallicRoughness/metallicRoughnessTexture", Slot::metallic_roughness},
    {"normalTexture", Slot::normal},
    {"occlusionTexture", Slot::occlusion},
    {"emissiveTexture", Slot::emissive},
    {"extensions/KHR_materials_anisotropy/anisotropyTexture", Slot::anisotropy},
    {"extensions/KHR_materials_clearcoat/clearcoatTexture", Slot::clearcoat},
    {"extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture", Slot::clearcoat_roughness},
    {"extensions/KHR_materials_clearcoat/clearcoatNormalTexture", Slot::clearcoat_normal},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture", Slot::diffuse_transmission},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture", Slot::diffuse_transmission_color},
    {"extensions/KHR_materials_iridescence/iridescenceTexture", Slot::iridescence},
    {"extensions/KHR_materials_iridescence/iridescenceThicknessTexture", Slot::iridescence_thickness},
    {"extensions/KHR_materials_sheen/sheenColorTexture", Slot::sheen_color},
    {"extensions/KHR_materials_sheen/sheenRoughnessTexture", Slot::sheen_roughness},
    {"extensions/KHR_materials_specular/specularTexture", Slot::specular},
    {"extensions/KHR_materials_specular/specularColorTexture", Slot::specular_color},
    {"extensions/KHR_materials_transmission/transmissionTexture", Slot::transmission},
    {"extensions/KHR_materials_volume/thicknessTexture", Slot::thickness},
    {"extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture", Slot::base_color},
    {"extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture", Slot::metallic_roughness},
};

constexpr Property<Texture> texture_table[] = {
    {"extensions/KHR_texture_transform/offset", field<&Texture::offset>},
    {"extensions/KHR_texture_transform/scale", field<&Texture::scale>},
    {"extensions/KHR_texture_transform/rotation", field<&Texture::rotation>},
};

constexpr Property<Light> light_table[] = {
    {"color", field<&Light::color>, positive},
    {"intensity", field<&Light::intensity>, positive},
    {"range", field<&Light::range>, positive},
    {"spot/innerConeAngle", field<&Light::inner_cone>, positive},
    {"spot/outerConeAngle", field<&Light::outer_cone>, positive},
};

constexpr Property<Camera> camera_table[] = {
    {"perspective/yfov", field<&Camera::yfov>, {1e-6F, 3.14F}},
    {"perspective/aspectRatio", field<&Camera::aspect>, positive},
    {"perspective/znear", field<&Camera::znear>, positive},
    {"perspective/zfar", field<&Camera::zfar>, positive},
    {"orthographic/xmag", field<&Camera::xmag>},
    {"orthographic/ymag", field<&Camera::ymag>},
    {"orthographic/znear", field<&Camera::znear>, positive},
    {"orthographic/zfar", field<&Camera::zfar>, positive},
};

}  // namespace

std::span<const Property<Material>> material_properties() { return material_table; }
std::span<const TextureProperty> material_textures() { return texture_slots; }
std::span<const Property<Texture>> texture_properties() { return texture_table; }
std::span<const Property<Light>> light_properties() { return light_table; }
std::span<const Property<Camera>> camera_properties() { return camera_table; }

void read_property(Json json, std::span<float> field, Range range, Notes& notes) {
  if (!json) return;
  json.read(field);
  for (float& value : field) {
    const float clamped = std::clamp(value, range.low, range.high);
    if (clamped == value) continue;
    notes.add({"clamped_values", json, formatted("{} is out of range, and is read as {}", value, clamped)});
    value = clamped;
  }
}

}  // namespace tripod::scene::gltf
