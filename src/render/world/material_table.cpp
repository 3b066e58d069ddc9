#include "render/world/material_table.hpp"

#include <algorithm>
#include <utility>

#include "base/portable_math.hpp"
#include "image/mip_chain.hpp"
#include "render/world/packed_geometry.hpp"
#include "scene/lightmap.hpp"

namespace tripod::render {
namespace {

using scene::AlphaMode;
using scene::Slot;

bool transmits(const scene::Material& material) { return material.transmission > 0 && !material.unlit; }

glm::vec2 direction(float radians) { return {portable::cos(radians), portable::sin(radians)}; }

/// With no textures in it yet.
glsl::TextureGroup group_for(const scene::Texture& use, const PackedTextures::Entry& image) {
  const glm::vec2 turn = direction(use.rotation);
  const scene::Sampler& sampler = use.sampler;
  glsl::TextureGroup group{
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
  for (std::uint32_t level = 0; level < group.last_level; ++level) {
    group.level_offsets[level + 1] = group.level_offsets[level] + level_texels(image.width, image.height, level);
  }
  group.last_texel =
      group.level_offsets[group.last_level] + level_texels(image.width, image.height, group.last_level) - 1;
  return group;
}

auto sampling_of(const glsl::TextureGroup& g) {
  return std::tie(g.size, g.u_axis, g.v_axis, g.offset, g.wrap, g.last_level, g.flags, g.uv_set);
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

void add_features(Features& features, const scene::Scene& scene, int index) {
  const scene::Material& material = scene.materials[index];
  features.clearcoat |= material.clearcoat > 0;
  features.sheen |= material.sheen_color != glm::vec3(0);
  features.transmission |= transmits(material);
  features.iridescence |= material.iridescence > 0;
  features.anisotropy |= material.anisotropy > 0;
  features.diffuse_transmission |= material.diffuse_transmission > 0;
  features.bare &= !features.anisotropy;
  for (const SlotUse& use : slots_of(scene, index)) {
    features.bare = false;
    features.uv_sets = std::max(features.uv_sets, use.texture->uv_set + 1);
    features.extended_textures |= 1U << use.slot & ~glsl::core_slots;
  }
}

}  // namespace

MaterialTable make_material_table(const scene::Scene& scene, const PackedTextures& packed,
                                  std::span<const gpu::Buffer> pages) {
  MaterialTable table;
  for (int index = 0; std::cmp_less(index, scene.materials.size()); ++index) {
    glsl::Material& out = table.materials.emplace_back(convert(scene.materials[index]));
    if (const scene::PaintedLight* light = scene::painted_light(scene, index))
      out.lightmap_intensity = light->intensity;
    std::vector<glsl::TextureGroup>& groups = table.texture_groups;
    out.first_group = groups.size();
    out.alpha_group = glsl::no_group;
    for (const SlotUse& use : slots_of(scene, index)) {
      const auto image = packed.entries.find({scene.images[use.texture->image].bytes.data(), use.is_color()});
      if (image == packed.entries.end()) continue;  // Nothing is drawn with this material.
      const glsl::TextureGroup wanted = group_for(*use.texture, image->second);
      auto group = std::ranges::find(groups.begin() + out.first_group, groups.end(), sampling_of(wanted), sampling_of);
      if (group == groups.end()) group = groups.insert(group, wanted);
      group->slots |= 1U << use.slot;
      group->texels[use.slot] = pages[image->second.page].address + image->second.offset;
      if (use.slot == glsl::slot_alpha) out.alpha_group = group - groups.begin();
    }
    out.group_count = groups.size() - out.first_group;
  }
  return table;
}

std::uint32_t instance_flags(const scene::Scene& scene, const scene::Primitive& primitive) {
  const scene::Material& material = scene.materials[primitive.material];
  const bool two_sided = material.double_sided || primitive.geometry->topology != scene::Topology::triangles;
  const bool transparent = material.alpha_mode == AlphaMode::blend || transmits(material);
  const bool masked = material.alpha_mode == AlphaMode::mask;
  return (transparent ? glsl::instance_transparent
          : masked    ? glsl::instance_masked
                      : glsl::instance_opaque) |
         (transparent && masked ? glsl::instance_masked_layer : 0) | (two_sided ? glsl::instance_double_sided : 0);
}

Features features_of(const scene::Scene& scene) {
  Features features{.baked = scene::baked_light(scene) != nullptr, .bare = true};
  std::vector<bool> material_seen(scene.materials.size());
  std::size_t instances = 0;
  for (const int index : scene.order) {
    const scene::Node& node = scene.nodes[index];
    features.lights |= node.light >= 0;
    if (node.mesh < 0) continue;
    for (const scene::Primitive& primitive : scene.meshes[node.mesh].primitives) {
      if (primitive.geometry->topology == scene::Topology::splats) continue;
      instances += node.instances ? node.instances->size() : 1;
      features.expanded |= primitive.geometry->topology != scene::Topology::triangles;
      features.bare &= primitive.geometry->tangents.empty() && !has_colors(*primitive.geometry);
      features.instance_flags |= instance_flags(scene, primitive);
      if (!material_seen[primitive.material]) add_features(features, scene, primitive.material);
      material_seen[primitive.material] = true;
    }
  }
  features.scattered = instances > 20000;
  return features;
}

}  // namespace tripod::render
