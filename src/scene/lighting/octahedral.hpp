#pragma once

#include "scene/lighting/panorama.hpp"

// An octahedral map (Engelhardt and Dachsbacher 2008) holds direction d at p = d.xz / (|x| + |y| + |z|), folded for
// y < 0 to (1 - |p.yx|) * sign(p). Its texel coordinate is (p * 0.5 + 0.5) * side, with centres at halves. A border of
// one texel continues the picture across each edge, so that bilinear filtering needs no wrapping.
namespace tripod::scene {

/// Red in bits 0-8, green 9-17, blue 18-26 and an exponent e in 27-31: a value is its mantissa * 2^(e - 24).
inline constexpr float rgb9e5_max = 511 * 128;

struct OctahedralOptions {
  std::uint32_t side = 0;
  std::uint32_t samples = 1;  ///< A texel is the mean of this many squared.
  float gain = 1;
};

/// Fills `texels`, which is side + 2 squared, with RGB9E5.
void write_octahedral(const Panorama& source, const OctahedralOptions& options, std::span<std::uint32_t> texels);

}  // namespace tripod::scene
