#include "image/mip_chain.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "image/simd.hpp"

namespace tripod::image {
namespace {

/// Linear light in 14 bits: five steps between the darkest sRGB codes, and a table that fits the first-level cache.
struct SrgbTables {
  static constexpr std::uint32_t white = (1 << 14) - 1;
  std::array<std::uint32_t, 256> to_linear;
  std::array<std::uint8_t, white + 1> to_code;

  SrgbTables() {
    std::uint32_t next = 0;
    for (std::uint32_t code = 0; code < 256; ++code) {
      to_linear[code] = std::lround(portable::srgb_to_linear(code / 255.0) * white);
      const double boundary = code == 255 ? white : portable::srgb_to_linear((code + 0.5) / 255) * white;
      while (next <= boundary) to_code[next++] = code;
    }
  }
};

const SrgbTables& srgb_tables() {
  static const SrgbTables tables;
  return tables;
}

struct Level {
  std::uint32_t* texels;
  std::size_t width, height;

  std::uint8_t* row(std::size_t y) const { return reinterpret_cast<std::uint8_t*>(texels + y * width); }
  Level next() const { return {texels + width * height, std::max(1UZ, width / 2), std::max(1UZ, height / 2)}; }
};

TRIPOD_VECTORISED void halve_linear(const std::uint32_t* top, const std::uint32_t* bottom, std::size_t count,
                                    std::uint32_t* __restrict out) {
  constexpr std::uint32_t lanes = 0x00FF00FF;  // Two channels at a time, with room to carry.
  for (std::size_t x = 0; x < count; ++x) {
    const auto mean = [&](int shift) {
      const std::uint32_t sum = (top[2 * x] >> shift & lanes) + (top[2 * x + 1] >> shift & lanes) +
                                (bottom[2 * x] >> shift & lanes) + (bottom[2 * x + 1] >> shift & lanes);
      return ((sum + 0x00020002) >> 2 & lanes) << shift;
    };
    out[x] = mean(0) | mean(8);
  }
}

void halve_srgb(const std::uint8_t* top, const std::uint8_t* bottom, std::size_t count, std::uint32_t* out) {
  const auto& [to_linear, to_code] = srgb_tables();
  for (std::size_t x = 0; x < count; ++x, top += 8, bottom += 8) {
    const auto mean = [&](int c) -> std::uint32_t {
      return to_code[(to_linear[top[c]] + to_linear[top[c + 4]] + to_linear[bottom[c]] + to_linear[bottom[c + 4]] + 2) /
                     4];
    };
    const std::uint32_t alpha = (top[3] + top[7] + bottom[3] + bottom[7] + 2) / 4;
    out[x] = mean(0) | mean(1) << 8 | mean(2) << 16 | alpha << 24;
  }
}

/// How much of source texels 2i, 2i + 1 and 2i + 2 lies under texel i of the next level.
struct Footprint {
  std::size_t count;
  std::array<std::uint64_t, 3> weights;
  std::uint64_t total;
};

Footprint footprint(std::size_t i, std::size_t source_size) {
  if (source_size == 1) return {1, {1}, 1};
  if (source_size % 2 == 0) return {2, {1, 1}, 2};
  return {3, {source_size / 2 - i, source_size / 2, i + 1}, source_size};
}

void reduce_odd_row(const Level& source, std::size_t y, bool srgb) {
  const auto& [to_linear, to_code] = srgb_tables();
  const Level target = source.next();
  const Footprint down = footprint(y, source.height);
  for (std::size_t x = 0; x < target.width; ++x) {
    const Footprint across = footprint(x, source.width);
    std::array<std::uint64_t, 4> sums{};
    for (std::size_t j = 0; j < down.count; ++j) {
      for (std::size_t i = 0; i < across.count; ++i) {
        const std::uint8_t* texel = source.row(2 * y + j) + 4 * (2 * x + i);
        const std::uint64_t weight = down.weights[j] * across.weights[i];
#pragma GCC unroll 4
        for (std::size_t c = 0; c < 4; ++c) sums[c] += weight * (srgb && c < 3 ? to_linear[texel[c]] : texel[c]);
      }
    }
    const std::uint64_t area = down.total * across.total;
    for (std::size_t c = 0; c < 4; ++c) {
      const std::uint64_t mean = (sums[c] + area / 2) / area;
      target.row(y)[4 * x + c] = srgb && c < 3 ? to_code[mean] : mean;
    }
  }
}

void reduce_row(const Level& source, std::size_t y, bool srgb) {
  if (source.width % 2 != 0 || source.height % 2 != 0) return reduce_odd_row(source, y, srgb);
  const Level target = source.next();
  std::uint32_t* out = target.texels + y * target.width;
  if (srgb) return halve_srgb(source.row(2 * y), source.row(2 * y + 1), target.width, out);
  const std::uint32_t* top = source.texels + 2 * y * source.width;
  halve_linear(top, top + source.width, target.width, out);
}

}  // namespace

std::uint32_t mip_count(std::uint32_t width, std::uint32_t height) { return std::bit_width(std::max(width, height)); }

std::size_t mip_chain_texels(std::uint32_t width, std::uint32_t height) {
  std::size_t texels = 0;
  for (std::uint32_t n = 0; n < mip_count(width, height); ++n) {
    texels += std::size_t{std::max(1U, width >> n)} * std::max(1U, height >> n);
  }
  return texels;
}

void build_mips(std::span<std::uint32_t> texels, std::uint32_t width, std::uint32_t height, bool srgb) {
  if (texels.size() < mip_chain_texels(width, height)) fail("no room for the mipmaps of a {}x{} image", width, height);
  constexpr std::size_t texels_per_task = 1 << 16;
  for (Level source{texels.data(), width, height}; source.width * source.height > 1; source = source.next()) {
    const Level target = source.next();
    parallel_ranges(target.height, texels_per_task / target.width + 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t y = begin; y < end; ++y) reduce_row(source, y, srgb);
    });
  }
}

}  // namespace tripod::image
