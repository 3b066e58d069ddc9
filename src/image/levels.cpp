#include "image/levels.hpp"

#include "base/error.hpp"
#include "image/pixels.hpp"

namespace tripod::image {
namespace {

template <class T, class Scale>
void read_row(const ImageView& image, std::size_t x, std::size_t y, std::span<Rgba<double>> out, Scale scale) {
  const std::size_t channels = image.shape.channels;
  const T* in = row_of<T>(image, y) + x * channels;
  for (Rgba<double>& pixel : out) {
    const double first = scale(in[0]);
    if (channels >= 3) {
      pixel = {first, scale(in[1]), scale(in[2]), channels == 4 ? scale(in[3]) : 255};
    } else if (channels == 2 && sizeof(T) == 4) {
      pixel = {first, scale(in[1]), 0, 255};
    } else {
      pixel = {first, first, first, channels == 2 ? scale(in[1]) : 255};
    }
    in += channels;
  }
}

template <class T>
void read_scaled(const ImageView& image, std::size_t x, std::size_t y, std::span<Rgba<double>> out, Reading reading) {
  static constexpr float white = std::is_integral_v<T> ? static_cast<float>(std::numeric_limits<T>::max()) : 1;
  if (reading == Reading::numbers || image.shape.type == SampleType::u32) {
    read_row<T>(image, x, y, out, [](double sample) { return sample; });
  } else if (reading == Reading::float_levels) {
    read_row<T>(image, x, y, out, [](float sample) { return 255.0 * (sample / white); });
  } else {
    read_row<T>(image, x, y, out, [](double sample) { return 255.0 * sample / white; });
  }
}

}  // namespace

void read_levels(const ImageView& image, std::size_t x, std::size_t y, std::span<Rgba<double>> out, Reading reading) {
  switch (image.shape.type) {
    case SampleType::u8: return read_scaled<std::uint8_t>(image, x, y, out, reading);
    case SampleType::u16: return read_scaled<std::uint16_t>(image, x, y, out, reading);
    case SampleType::u32: return read_scaled<std::uint32_t>(image, x, y, out, reading);
    case SampleType::f32: return read_scaled<float>(image, x, y, out, reading);
  }
}

Rect checked_region(const ImageView& image, const std::optional<Rect>& region) {
  check_view(image);
  const ImageShape& shape = image.shape;
  const Rect rect = region.value_or(Rect{0, 0, shape.width, shape.height});
  if (rect.width == 0 || rect.height == 0) fail("the region is empty ({}x{})", rect.width, rect.height);
  if (std::uint64_t{rect.x} + rect.width > shape.width || std::uint64_t{rect.y} + rect.height > shape.height) {
    fail("the {}x{} region at {},{} reaches outside the {}x{} image", rect.width, rect.height, rect.x, rect.y,
         shape.width, shape.height);
  }
  return rect;
}

}  // namespace tripod::image
