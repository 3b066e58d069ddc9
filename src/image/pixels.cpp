#include "image/pixels.hpp"

#include <sys/mman.h>

#include <array>
#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/simd.hpp"

namespace tripod::image {
namespace {

std::uint8_t narrow(std::uint8_t sample) { return sample; }
std::uint8_t narrow(std::uint16_t sample) { return (sample + 128) / 257; }

template <class T>
void spread_to_rgba8(const T* in, std::size_t channels, std::size_t count, std::uint8_t* out) {
  const std::size_t colour_step = channels >= 3 ? 1 : 0;
  for (std::size_t i = 0; i < count; ++i, in += channels, out += 4) {
    for (std::size_t c = 0; c < 3; ++c) out[c] = narrow(in[c * colour_step]);
    out[3] = channels % 2 == 0 ? narrow(in[channels - 1]) : 255;
  }
}

TRIPOD_VECTORISED void rgb8_to_rgba8(const std::uint8_t* in, std::size_t count, std::uint8_t* out) {
  std::size_t i = 0;
  for (; i + 6 <= count; i += 4) {  // The load reaches into the sixth pixel.
    const auto rgb = load_unaligned<U8x16>(in + 3 * i);
    const U8x16 rgbx = __builtin_shufflevector(rgb, rgb, 0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0);
    store_unaligned(out + 4 * i, rgbx | U8x16{0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255});
  }
  spread_to_rgba8(in + 3 * i, 3, count - i, out + 4 * i);
}

/// `Pixel` is an integer as wide as a pixel, so alpha is its top `alpha_bits`.
template <class Pixel>
bool all_alpha_set(const ImageView& image, std::size_t alpha_bits) {
  for (std::size_t y = 0; y < image.shape.height; ++y) {
    const auto* row = row_of<std::byte>(image, y);
    Pixel missing = 0;
    for (std::size_t x = 0; x < image.shape.width; ++x) missing |= ~load_unaligned<Pixel>(row + x * sizeof(Pixel));
    if (missing >> (8 * sizeof(Pixel) - alpha_bits)) return false;
  }
  return true;
}

}  // namespace

void check_size(std::uint64_t width, std::uint64_t height) {
  if (width == 0 || height == 0) fail("the image is empty ({}x{})", width, height);
  if (width > limits::image_side || height > limits::image_side || width * height > limits::image_pixels) {
    fail("{}x{} is past the limit for images ({} a side, {} pixels)", width, height, limits::image_side,
         limits::image_pixels);
  }
}

void check_view(const ImageView& image) {
  const ImageShape& shape = image.shape;
  check_size(shape.width, shape.height);
  if (shape.channels < 1 || shape.channels > 4) fail("an image has 1 to 4 channels, not {}", shape.channels);
  if (image.data.size() != shape.byte_size()) {
    fail("{}x{} pixels of {} {} channels take {} bytes, but {} were given", shape.width, shape.height, shape.channels,
         name_of(shape.type), shape.byte_size(), image.data.size());
  }
}

std::optional<std::string> size_mismatch(const ImageShape& first, const ImageShape& second) {
  if (first.width == second.width && first.height == second.height) return std::nullopt;
  return formatted("the sizes differ: {}x{} and {}x{}", first.width, first.height, second.width, second.height);
}

Image blank_image(const ImageShape& shape) {
  check_size(shape.width, shape.height);
  Image image{.shape = shape};
  image.data.reserve(shape.byte_size());
  // Faulting in small pages would take longer than decoding into them.
  constexpr std::size_t huge_page = 2 << 20;
  void* start = image.data.data();
  std::size_t length = shape.byte_size();
  if (std::align(huge_page, huge_page, start, length)) madvise(start, length, MADV_HUGEPAGE);
  image.data.resize(shape.byte_size());
  return image;
}

std::string_view name_of(SampleType type) {
  return std::array{"8-bit", "16-bit", "32-bit integer", "float"}[std::to_underlying(type)];
}

bool is_opaque(const ImageView& image) {
  if (!has_alpha(image.shape)) return true;
  const std::size_t bits = 8 * image.shape.sample_size();
  switch (bits * image.shape.channels) {
    case 16: return all_alpha_set<std::uint16_t>(image, bits);
    case 32: return all_alpha_set<std::uint32_t>(image, bits);
    default: return all_alpha_set<std::uint64_t>(image, bits);
  }
}

void convert_to_rgba8(const ImageView& image, std::span<std::byte> out) {
  const ImageShape& shape = image.shape;
  auto* rgba = reinterpret_cast<std::uint8_t*>(out.data());
  if (shape.sample_size() > 2) {
    fail("the image holds {} values, where an 8- or 16-bit picture is needed", name_of(shape.type));
  } else if (shape.type == SampleType::u16) {
    spread_to_rgba8(row_of<std::uint16_t>(image, 0), shape.channels, shape.pixel_count(), rgba);
  } else if (shape.channels == 4) {
    std::memcpy(rgba, image.data.data(), image.data.size());
  } else if (shape.channels == 3) {
    rgb8_to_rgba8(row_of<std::uint8_t>(image, 0), shape.pixel_count(), rgba);
  } else {
    spread_to_rgba8(row_of<std::uint8_t>(image, 0), shape.channels, shape.pixel_count(), rgba);
  }
}

Image to_rgba8(const ImageView& image) {
  check_view(image);
  Image rgba = blank_image({.width = image.shape.width, .height = image.shape.height});
  convert_to_rgba8(image, rgba.data);
  return rgba;
}

}  // namespace tripod::image
