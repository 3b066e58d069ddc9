#pragma once

#include "bake/surfaces.hpp"

namespace tripod::bake {

/// Materials as light that bounces sees them: matte, with coarse textures.
class Palette {
 public:
  Palette(const scene::Scene& scene, const Surfaces& surfaces);

  const scene::Material& material_of(std::uint32_t triangle) const {
    return materials_[surfaces_.part_of(triangle).material];
  }
  /// The share of light that is reflected.
  vec3 albedo(Spot spot) const;
  /// Radiance. An unlit material sheds the colour that it shows.
  vec3 emission(Spot spot) const;
  /// The share of rays that are stopped.
  float opacity(Spot spot) const;

  /// What emission() gives at most, textures and vertex colours aside.
  static vec3 glow_of(const scene::Material& material);
  static bool is_solid(const scene::Material& material) {
    return material.alpha_mode == scene::AlphaMode::opaque && material.transmission == 0;
  }

 private:
  struct Level {
    glm::ivec2 size{0};
    std::vector<std::uint32_t> texels;
  };
  struct Picture {
    Level color;
    Level alpha;  ///< Finer, because it shapes shadows.
  };

  static Picture decode(const scene::ImageSource& source);
  std::uint32_t texel(const scene::Texture& texture, Level Picture::* level, Spot spot) const;
  vec3 color(const scene::Texture& texture, Spot spot) const;
  vec4 vertex_color(Spot spot) const;
  vec3 base_color(Spot spot) const;

  const std::vector<scene::Material>& materials_;
  const Surfaces& surfaces_;
  std::vector<Picture> pictures_;  ///< By image; empty for one that no light meets.
  std::array<float, 256> linear_{};
};

/// The textures that bear on a bake.
inline constexpr std::array baked_slots{scene::Slot::base_color, scene::Slot::emissive};

}  // namespace tripod::bake
