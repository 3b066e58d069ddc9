#pragma once

#include <cstdint>

#include "base/blob.hpp"

namespace tripod::scene {

inline constexpr std::uint32_t brdf_table_side = 32;

/// How much of a uniform light each lobe reflects. Row i is for perceptual roughness i / 31, and column j for
/// sqrt(n.v) = j / 31. An entry is two uint32:
/// - packUnorm2x16(A, B): GGX with height-correlated Smith and Schlick's Fresnel reflects f0 * A + f90 * B;
/// - packUnorm2x16(E, 0): the albedo of the sheen lobe of KHR_materials_sheen, at most 1.
Blob brdf_table();

}  // namespace tripod::scene
