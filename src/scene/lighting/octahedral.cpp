#include "scene/lighting/octahedral.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "image/simd.hpp"
#include "scene/lighting/rgb9e5.hpp"

namespace tripod::scene {
namespace {

// Longitude and polar angle, both in half turns.
struct Angles {
  float longitude, polar;
};

// The angles at the centres of an n by n grid over the quadrant p >= 0, of which the other three are mirror images.
// The quadrant is itself symmetric about both of its diagonals, the second being the horizon.
std::vector<Angles> quadrant_angles(std::size_t n) {
  std::vector<Angles> grid(n * n);
  parallel_for(n / 2, [&](std::size_t j) {
    for (std::size_t i = j; i + j < n; ++i) {
      const double x = i + 0.5, z = j + 0.5, y = n - x - z;
      const auto longitude = static_cast<float>(portable::atan2(z, x) / std::numbers::pi);
      const auto polar = static_cast<float>(portable::atan2(std::sqrt(x * x + z * z), y) / std::numbers::pi);
      grid[(n - 1 - i) * n + (n - 1 - j)] = {longitude, 1 - polar};
      grid[(n - 1 - j) * n + (n - 1 - i)] = {0.5F - longitude, 1 - polar};
      grid[j * n + i] = {longitude, polar};
      grid[i * n + j] = {0.5F - longitude, polar};
    }
  });
  return grid;
}

using Floats [[gnu::vector_size(16)]] = float;

/// Red, green and blue, and a fourth value that means nothing.
Floats texel_at(const Panorama& source, int row, int column) {
  const float* texel = source.row(row) + std::ptrdiff_t{3} * column;
  if (column == 0) return image::load_unaligned<Floats>(texel);
  const auto early = image::load_unaligned<Floats>(texel - 1);  // The last texel has nothing after it.
  return __builtin_shufflevector(early, early, 1, 2, 3, 3);
}

Floats bilinear(const Panorama& source, Angles at) {
  const int height = static_cast<int>(source.height()), last_column = 2 * height - 1;
  // Both are one texel too large, so that truncation rounds down.
  const float x = (at.longitude + 1) * height + 0.5F, y = at.polar * height + 0.5F;
  const int column = static_cast<int>(x), row = static_cast<int>(y);
  const float across = x - column, down = y - row;
  const auto along = [&](int line) {
    return texel_at(source, line, (column - 1) & last_column) * (1 - across) +
           texel_at(source, line, column & last_column) * across;
  };
  return along(std::max(row - 1, 0)) * (1 - down) + along(std::min(row, height - 1)) * down;
}

// Each edge of the square is glued to itself, reversed.
void fill_border(std::size_t side, std::span<std::uint32_t> texels) {
  const auto at = [&](std::size_t x, std::size_t y) -> std::uint32_t& { return texels[y * (side + 2) + x]; };
  for (std::size_t y = 1; y <= side; ++y) {
    at(0, y) = at(1, side + 1 - y);
    at(side + 1, y) = at(side, side + 1 - y);
  }
  for (std::size_t x = 0; x <= side + 1; ++x) {
    at(x, 0) = at(side + 1 - x, 1);
    at(x, side + 1) = at(side + 1 - x, side);
  }
}

}  // namespace

void write_octahedral(const Panorama& source, const OctahedralOptions& options, std::span<std::uint32_t> texels) {
  const std::size_t side = options.side, half = side / 2, samples = options.samples, n = half * samples;
  const std::vector<Angles> grid = quadrant_angles(n);
  const float gain = options.gain / static_cast<float>(samples * samples);

  const auto texel = [&](std::size_t x, std::size_t y) {
    const std::size_t i = x < half ? half - 1 - x : x - half, j = y < half ? half - 1 - y : y - half;
    Floats sum{};
    for (std::size_t row = j * samples; row < (j + 1) * samples; ++row) {
      for (Angles at : std::span(grid).subspan(row * n + i * samples, samples)) {
        if (x < half) at.longitude = 1 - at.longitude;
        if (y < half) at.longitude = -at.longitude;
        sum += bilinear(source, at);
      }
    }
    sum *= gain;
    sum = sum < rgb9e5_max ? sum : rgb9e5_max;
    return pack_rgb9e5({sum[0], sum[1], sum[2]});
  };
  parallel_for(side, [&](std::size_t y) {
    for (std::size_t x = 0; x < side; ++x) texels[(y + 1) * (side + 2) + x + 1] = texel(x, y);
  });
  fill_border(side, texels);
}

}  // namespace tripod::scene
