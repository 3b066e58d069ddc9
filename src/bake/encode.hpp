#pragma once

#include "bake/paths.hpp"

namespace tripod::bake {

/// All that a texel keeps of a site.
struct TexelLight {
  Irradiance whole;
  vec3 nearby{0};
  vec4 unblocked{0};
  float open = 0;

  TexelLight() = default;
  explicit TexelLight(const Gathered& gathered);
  void add(const TexelLight& other, float weight);
};

/// Sets the size, scale and texels. Empty texels beside a chart take their neighbours' light, as a lookup may read
/// them.
void encode_texels(const Atlas& atlas, std::span<const Site> sites, std::span<const TexelLight> lights,
                   scene::BakedLight& baked);

/// Sets the patches and their corners.
void encode_patches(const Atlas& atlas, const Surfaces& surfaces, scene::BakedLight& baked);

}  // namespace tripod::bake
