#pragma once

#include <map>
#include <optional>

#include "scene/scene.hpp"

namespace tripod::scene {

/// Irradiance that was path-traced into an atlas. docs/lightmaps.md gives the meaning of every bit.
struct BakedLight {
  struct Texel {
    std::uint32_t irradiance = 0;  ///< RGB9E5, times `scale`.
    std::uint32_t nearby = 0;      ///< The part of it that surfaces emitted or reflected.
    std::uint32_t lamps = 0;       ///< A byte for each channel: the share of its lamps' light that is not blocked.
    std::uint32_t tilt = 0;        ///< Three signed bytes of gradient, and above them the share of open sky.
  };
  /// A triangle's corner in the atlas, in steps from the centre of the first texel.
  struct Corner {
    std::uint16_t x = 0;
    std::uint16_t y = 0;
  };
  /// One side of one placed primitive.
  struct Patch {
    std::uint32_t node = 0;
    std::uint32_t primitive = 0;
    std::uint32_t copy = 0;  ///< Among the node's instances.
    std::uint32_t back = 0;
    std::uint32_t first_triangle = 0;  ///< Among those in `corners`.
    std::uint32_t triangle_count = 0;

    auto key() const { return std::array{node, primitive, copy, back}; }
  };
  /// A light whose irradiance the texels hold.
  struct Lamp {
    std::uint32_t node = 0;
    std::uint32_t channel = 0;
  };

  static constexpr int corner_steps = 16;  ///< To a texel.
  static constexpr int lamp_channels = 4;
  /// The gradient is the relative change of irradiance as the normal tilts. This many steps of a byte make 1.
  static constexpr float tilt_steps = 32;

  glm::uvec2 size{0};
  float scale = 1;
  Blob texels;
  Blob corners;                ///< Three to a triangle.
  std::vector<Patch> patches;  ///< Sorted by their keys.
  std::vector<Lamp> lamps;
};

/// MOZ_lightmap: a texture whose colour, times the intensity, is irradiance over pi.
struct PaintedLight {
  Texture texture;
  float intensity = 1;
};

/// Light that was worked out beforehand.
struct Lightmap {
  std::map<int, PaintedLight> painted;  ///< By material.
  std::optional<BakedLight> baked;
  Placement baked_at;  ///< A node that has left this place is lit live.
};

/// Null if the scene has no bake.
inline const BakedLight* baked_light(const Scene& scene) {
  return scene.lightmap && scene.lightmap->baked ? &*scene.lightmap->baked : nullptr;
}

/// Null if the material has none.
inline const PaintedLight* painted_light(const Scene& scene, int material) {
  if (!scene.lightmap) return nullptr;
  const auto found = scene.lightmap->painted.find(material);
  return found == scene.lightmap->painted.end() ? nullptr : &found->second;
}

/// Gives the scene a lightmap of its own to change, since copies of a scene share theirs.
inline Lightmap& own_lightmap(Scene& scene) {
  const auto own = scene.lightmap ? std::make_shared<Lightmap>(*scene.lightmap) : std::make_shared<Lightmap>();
  scene.lightmap = own;
  return *own;
}

}  // namespace tripod::scene
