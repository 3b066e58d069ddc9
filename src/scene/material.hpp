#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string>

namespace tripod::scene {

enum class Wrap { repeat, clamp, mirror };
enum class MipFilter { none, nearest, linear };

struct Sampler {
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool mag_linear = true;
  bool min_linear = true;
  MipFilter mip = MipFilter::linear;
};

/// A material's use of an image, with its KHR_texture_transform.
struct Texture {
  int image = -1;  ///< Index into Scene::images; -1 for none.
  int uv_set = 0;
  Sampler sampler;
  glm::vec2 offset{0};
  glm::vec2 scale{1};
  float rotation = 0;
};

/// Channels are read as each glTF extension says.
enum class Slot {
  base_color,          ///< Under specular-glossiness, the diffuse texture.
  metallic_roughness,  ///< Under specular-glossiness, that texture.
  normal,
  occlusion,
  emissive,
  specular,
  specular_color,
  clearcoat,
  clearcoat_roughness,
  clearcoat_normal,
  sheen_color,
  sheen_roughness,
  transmission,
  thickness,
  iridescence,
  iridescence_thickness,
  anisotropy,
  diffuse_transmission,
  diffuse_transmission_color,
  count,
};

enum class AlphaMode { opaque, mask, blend };

/// glTF's material with its extensions. The defaults are glTF's, and leave each extension without effect.
struct Material {
  std::string name;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = false;
  bool unlit = false;
  /// When set, base_color is the diffuse factor, specular_color the specular factor and roughness 1 - glossiness.
  bool specular_glossiness = false;

  glm::vec4 base_color{1};
  float metallic = 1;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  glm::vec3 emissive{0};
  float emissive_strength = 1;
  float ior = 1.5F;
  float specular = 1;
  glm::vec3 specular_color{1};
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  glm::vec3 sheen_color{0};
  float sheen_roughness = 0;
  float transmission = 0;
  float thickness = 0;
  float attenuation_distance = 0;  ///< 0 for no attenuation.
  glm::vec3 attenuation_color{1};
  float dispersion = 0;
  float iridescence = 0;
  float iridescence_ior = 1.3F;
  float iridescence_thickness_min = 100;
  float iridescence_thickness_max = 400;
  float anisotropy = 0;
  float anisotropy_rotation = 0;
  float diffuse_transmission = 0;
  glm::vec3 diffuse_transmission_color{1};

  std::array<Texture, static_cast<std::size_t>(Slot::count)> textures;

  Texture& texture(Slot slot) { return textures[static_cast<std::size_t>(slot)]; }
  const Texture& texture(Slot slot) const { return textures[static_cast<std::size_t>(slot)]; }
};

}  // namespace tripod::scene
