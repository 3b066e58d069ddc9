#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "image/levels.hpp"
#include "image/pixels.hpp"

namespace tripod {
namespace {

using Pixel = image::Rgba<std::uint8_t>;

/// A colour for each delta. The square root spreads out small changes, and one level is already plain to see.
std::array<Pixel, 256> make_ramp() {
  constexpr double stops[][3] = {{30, 90, 255}, {190, 50, 230}, {255, 50, 50}, {255, 160, 0}, {255, 255, 120}};
  std::array<Pixel, 256> ramp{};
  for (std::size_t delta = 1; delta < ramp.size(); ++delta) {
    const double position = 4 * std::sqrt(static_cast<double>(delta - 1) / 255);
    const auto stop = static_cast<std::size_t>(position);
    for (std::size_t c = 0; c < 3; ++c) {
      ramp[delta][c] = std::lround(std::lerp(stops[stop][c], stops[stop + 1][c], position - std::floor(position)));
    }
  }
  return ramp;
}

/// Row `y` in 8 bits. Values are clamped, and NaN is black.
void read_pixels(const ImageView& image, std::size_t y, std::span<Pixel> out) {
  if (image.shape.sample_size() <= 2) {
    return image::convert_to_rgba8(image::row_view(image, 0, y, image.shape.width), std::as_writable_bytes(out));
  }
  std::vector<image::Rgba<double>> levels(out.size());
  image::read_levels(image, 0, y, levels);
  for (std::size_t x = 0; x < out.size(); ++x) {
    for (std::size_t c = 0; c < 4; ++c) out[x][c] = levels[x][c] > 0 ? std::lround(std::min(levels[x][c], 255.0)) : 0;
  }
}

}  // namespace

Image heat_map(const ImageView& image, const ImageView& map) {
  image::check_view(image);
  image::check_view(map);
  if (const auto mismatch = image::size_mismatch(image.shape, map.shape)) fail("image and map: {}", *mismatch);
  static const std::array<Pixel, 256> ramp = make_ramp();
  const std::size_t width = image.shape.width;
  Image heat = image::blank_image({image.shape.width, image.shape.height, 3});
  parallel_ranges(image.shape.height, 32, [&](std::size_t begin, std::size_t end) {
    std::vector<Pixel> pixels(width);
    std::vector<Pixel> deltas(width);
    for (std::size_t y = begin; y < end; ++y) {
      read_pixels(image, y, pixels);
      read_pixels(map, y, deltas);
      std::uint8_t* out = &heat.samples<std::uint8_t>()[3 * y * width];
      for (std::size_t x = 0; x < width; ++x) {
        // Few shades, so that the backdrop compresses quickly.
        const auto [r, g, b, a] = pixels[x];
        const std::uint8_t grey = ((r + 2 * g + b) * a >> 14) * 6;
        const Pixel colour = deltas[x][0] == 0 ? Pixel{grey, grey, grey} : ramp[deltas[x][0]];
        std::memcpy(out + 3 * x, colour.data(), 3);
      }
    }
  });
  return heat;
}

}  // namespace tripod
