#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

// Red in bits 0-8, green 9-17, blue 18-26 and an exponent e in 27-31: a value is its mantissa * 2^(e - 24).
namespace tripod::scene {

using Rgb = std::array<float, 3>;

/// The colour must be between 0 and rgb9e5_max.
inline std::uint32_t pack_rgb9e5(const Rgb& colour) {
  // Adding half a step first picks the next exponent for a value that rounds up to it.
  const float largest = std::max({colour[0], colour[1], colour[2], 0x1p-16F});
  const std::uint32_t exponent = ((std::bit_cast<std::uint32_t>(largest) + (1U << 14)) >> 23) - 111;
  const auto per_step = std::bit_cast<float>((151 - exponent) << 23);
  const auto mantissa = [&](int c) {
    return static_cast<std::uint32_t>(static_cast<int>(colour[c] * per_step * 2) + 1) / 2;
  };
  return mantissa(0) | mantissa(1) << 9 | mantissa(2) << 18 | exponent << 27;
}

inline Rgb unpack_rgb9e5(std::uint32_t bits) {
  const auto step = std::bit_cast<float>(((bits >> 27) + 103) << 23);
  return {(bits & 511) * step, (bits >> 9 & 511) * step, (bits >> 18 & 511) * step};
}

}  // namespace tripod::scene
