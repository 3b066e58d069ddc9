#include "render/world/material_table.hpp"

#include <algorithm>

#include "base/portable_math.hpp"
#include "image/mip_chain.hpp"

namespace tripod::render {
namespace {

using scene::AlphaMode;
using scene::Slot;

static_assert(static_cast<std::uint32_t>(Slot::count) == glsl::slot_specular_glossiness);

bool transmits(const scene::Material& material) { return material.transmission > 0 && !material.unlit; }

glm::vec2 direction(float radians) { return {portable::cos(radians), portable::sin(radians)}; }

glsl::Texture convert(const scene::Texture& use, const PackedTextures::Entry& image, std::uint64_t page) {
  const glm::vec2 turn = direction(use.rotation);
  const scene::Sampler& sampler = use.sampler;
  glsl::Texture texture{
      .texels = page + image.offset,
      .size = {image.width, image.height},
      .u_axis = glm::vec2(turn.x, -turn.y) * use.scale.x,
      .v_axis = glm::vec2(turn.y, turn.x) * use.scale.y,
      .offset = use.offset,
      .wrap = {static_cast<std::uint32_t>(sampler.wrap_u), static_cast<std::uint32_t>(sampler.wrap_v)},
      .last_level = sampler.mip == scene::MipFilter::none ? 0 : image::mip_count(image.width, image.height) - 1,
      .flags = (sampler.mag_linear ? 0 : glsl::texture_mag_nearest) |
               (sampler.min_linear ? 0 : glsl::texture_min_nearest) |
               (sampler.mip == scene::MipFilter::nearest ? glsl::texture_mip_nearest : 0),
      .uv_set = static_cast<std::uint32_t>(use.uv_set)};
  for (std::uint32_t level = 0; level < texture.last_level; ++level) {
    texture.level_offsets[level + 1] =
        texture.level_offsets[level] + std::max(image.width >> level, 1U) * std::max(image.height >> level, 1U);
  }
  return texture;
}

glsl::Material convert(const scene::Material& m) {
  const bool blended = m.alpha_mode == AlphaMode::blend, masked = m.alpha_mode == AlphaMode::mask;
  glsl::Material out{
      .base_color = m.base_color,
      .emissive = m.emissive * m.emissive_strength,
      // Specular-glossiness is a dielectric whose reflectance is given outright, which an index of 0 lets through.
      .metallic = m.specular_glossiness ? 0 : std::clamp(m.metallic, 0.0F, 1.0F),
      .specular_color = m.specular_color,
      .roughness = std::clamp(m.roughness, 0.0F, 1.0F),
      .sheen_color = m.sheen_color,
      .sheen_roughness = m.sheen_roughness,
      .attenuation_color = m.attenuation_color,
      .attenuation_distance = m.attenuation_distance,
      .diffuse_transmission_color = m.diffuse_transmission_color,
      .diffuse_transmission = m.diffuse_transmission,
      .alpha_cutoff = masked    ? m.alpha_cutoff
                      : blended ? 0.5F / 255
                                : -1,
      .normal_scale = m.normal_scale,
      .occlusion_strength = m.occlusion_strength,
      .ior = m.specular_glossiness ? 0 : m.ior,
      .specular = m.specular,
      .clearcoat = m.clearcoat,
      .clearcoat_roughness = m.clearcoat_roughness,
      .clearcoat_normal_scale = m.clearcoat_normal_scale,
      .transmission = m.transmission,
      .thickness = m.thickness,
      .dispersion = m.dispersion,
      .iridescence = m.iridescence,
      .iridescence_ior = m.iridescence_ior,
      .iridescence_thickness_min = m.iridescence_thickness_min,
      .iridescence_thickness_max = m.iridescence_thickness_max,
      .anisotropy = m.anisotropy,
      .anisotropy_direction = direction(m.anisotropy_rotation),
      .flags = (m.unlit ? glsl::material_unlit : 0) | (blended ? glsl::material_blended : 0) |
               (masked ? glsl::material_masked : 0) | (transmits(m) ? glsl::material_transmissive : 0) |
               (m.anisotropy > 0 ? glsl::material_needs_tangents : 0)};
  for (const Slot slot : {Slot::anisotropy, Slot::clearcoat_normal, Slot::normal}) {
    if (m.texture(slot).image < 0) continue;
    out.flags |= glsl::material_needs_tangents;
    out.tangent_uv_set = m.texture(slot).uv_set;
  }
  return out;
}

}  // namespace

MaterialTable make_material_table(const scene::Scene& scene, const PackedTextures& packed,
                                  std::span<const gpu::Buffer> pages) {
  MaterialTable table;
  for (const scene::Material& material : scene.materials) {
    glsl::Material& out = table.materials.emplace_back(convert(material));
    out.first_texture = table.textures.size();
    for (std::uint32_t slot = 0; slot < material.textures.size(); ++slot) {
      const scene::Texture& use = material.textures[slot];
      if (use.image < 0) continue;
      const bool srgb = is_srgb(material, static_cast<Slot>(slot));
      const auto image = packed.entries.find({scene.images[use.image].bytes.data(), srgb});
      if (image == packed.entries.end()) continue;  // Nothing is drawn with this material.
      glsl::Texture& texture =
          table.textures.emplace_back(convert(use, image->second, pages[image->second.page].address));
      texture.flags |= srgb ? glsl::texture_srgb : 0;
      texture.slot =
          slot == glsl::slot_metallic_roughness && material.specular_glossiness ? glsl::slot_specular_glossiness : slot;
      ++out.texture_count;
    }
  }
  return table;
}

std::uint32_t instance_flags(const scene::Material& material) {
  const bool transparent = material.alpha_mode == AlphaMode::blend || transmits(material);
  const bool masked = material.alpha_mode == AlphaMode::mask;
  return (transparent ? glsl::instance_transparent
          : masked    ? glsl::instance_masked
                      : glsl::instance_opaque) |
         (transparent && masked ? glsl::instance_masked_layer : 0) |
         (material.double_sided ? glsl::instance_double_sided : 0);
}

void add_features(Features& features, const scene::Material& material) {
  features.clearcoat |= material.clearcoat > 0;
  features.sheen |= material.sheen_color != glm::vec3(0);
  features.transmission |= transmits(material);
  features.iridescence |= material.iridescence > 0;
  features.anisotropy |= material.anisotropy > 0;
  features.diffuse_transmission |= material.diffuse_transmission > 0;
  for (std::uint32_t slot = 0; slot < material.textures.size(); ++slot) {
    if (material.textures[slot].image < 0) continue;
    features.uv_sets = std::max(features.uv_sets, material.textures[slot].uv_set + 1);
    features.extended_textures |= slot > glsl::slot_emissive || material.specular_glossiness;
  }
}

}  // namespace tripod::render
