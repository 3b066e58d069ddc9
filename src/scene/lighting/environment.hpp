#pragma once

#include <cstdint>
#include <string_view>

#include "base/blob.hpp"
#include "tripod/image.hpp"

namespace tripod::scene {

/// Distant light, filtered for shading: a run of octahedral maps (see octahedral.hpp) of RGB9E5 texels.
struct Environment {
  Blob texels;
  std::uint32_t size = 0;  ///< The side of map 0: the power of two nearest the source's width, from 256 to 2048.
  float scale = 1;         ///< Radiance is texel * scale. A power of two, above 1 only if RGB9E5 would overflow.
};

/// Map i below this count is radiance under a GGX lobe (N = V = R) of perceptual roughness (i / 7)^1.5.
inline constexpr int specular_map_count = 8;
/// Irradiance / pi.
inline constexpr int irradiance_map = 8;
/// Radiance under a Charlie lobe of sheen roughness 0.5.
inline constexpr int sheen_map = 9;
inline constexpr int environment_map_count = 10;

struct EnvironmentMap {
  std::uint32_t offset = 0;  ///< In texels, to the corner of the border.
  std::uint32_t side = 0;    ///< Without the border: rows are side + 2 long.
};

EnvironmentMap environment_map(std::uint32_t size, int index);

/// `name` is "studio" or the path of an equirectangular picture; one with integer samples is taken as sRGB. Cached.
Environment load_environment(std::string_view name);

/// The picture lies with u = atan2(z, x) / 2pi + 0.5 and v = acos(y) / pi. Negative and non-finite samples count as 0.
Environment make_environment(const ImageView& equirect);

}  // namespace tripod::scene
