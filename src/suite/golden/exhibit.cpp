#include "suite/golden/exhibit.hpp"

#include <algorithm>
#include <cmath>

#include "image/pixels.hpp"

namespace tripod::suite {
namespace {

/// The longest side that a browser's canvas is sure to take.
constexpr std::uint32_t canvas_side = 16384;

struct Range {
  float low = INFINITY;
  float high = -INFINITY;
};

Range finite_range(const Image& image) {
  Range range;
  for (const float value : image.samples<float>()) {
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range;
}

/// One channel runs from white at its least to dark grey; several are a direction if any is negative, else a colour.
std::uint8_t shade(float value, std::uint32_t channels, Range range) {
  const float spread = std::max(range.high - range.low, 1e-20F);
  const float level = channels == 1   ? 1 - 0.85F * (value - range.low) / spread
                      : range.low < 0 ? value / 2 + 0.5F
                                      : std::sqrt(value);
  return level > 0 ? std::lround(255 * std::min(level, 1.0F)) : 0;
}

std::uint8_t id_shade(std::uint32_t id, std::size_t channel) {
  constexpr std::uint32_t golden_ratio = 0x9E3779B9;
  return id == 0 ? 0 : 64 + (id * golden_ratio >> (24 - 8 * channel) & 255) * 3 / 4;
}

}  // namespace

Image picture_of(const Image& image, const Image& reference) {
  const ImageShape& shape = image.shape;
  if (shape.sample_size() <= 2) return image::to_rgba8(image);
  const bool is_float = shape.type == SampleType::f32;
  const Range range = is_float ? finite_range(reference.shape.type == shape.type ? reference : image) : Range{};
  Image picture = image::blank_image({shape.width, shape.height, 3});
  const std::span<std::uint8_t> out = picture.samples<std::uint8_t>();
  for (std::size_t i = 0; i < out.size(); ++i) {
    const std::size_t channel = shape.channels == 1 ? 0 : i % 3, at = i / 3 * shape.channels + channel;
    if (channel >= shape.channels) continue;
    out[i] = is_float ? shade(image.samples<float>()[at], shape.channels, range)
                      : id_shade(image.samples<std::uint32_t>()[at], i % 3);
  }
  return picture;
}

Exhibit exhibit_of(const Image& image, const Image& reference) {
  const ImageShape& shape = image.shape;
  Exhibit exhibit{shape, encode_image(picture_of(image, reference), ImageFormat::png)};
  // A canvas gives back exact values only for opaque 8-bit pixels.
  const ImageShape bytes{shape.width * shape.channels, static_cast<std::uint32_t>(shape.height * shape.sample_size()),
                         1};
  if ((shape.type != SampleType::u8 || !image::is_opaque(image)) && std::max(bytes.width, bytes.height) <= canvas_side)
    exhibit.samples_png = encode_image({bytes, image.data}, ImageFormat::png);
  return exhibit;
}

}  // namespace tripod::suite
