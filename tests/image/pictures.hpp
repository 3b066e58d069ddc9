#pragma once

#include <algorithm>
#include <random>

#include "image/pixels.hpp"
#include "support.hpp"

namespace tripod::test {

/// An image whose samples are `sample(x, y, channel)`.
template <class T, class Sample>
Image painted(const ImageShape& shape, Sample sample) {
  Image image = image::blank_image(shape);
  T* out = image.samples<T>().data();
  for (std::uint32_t y = 0; y < shape.height; ++y) {
    for (std::uint32_t x = 0; x < shape.width; ++x) {
      for (std::uint32_t c = 0; c < shape.channels; ++c) *out++ = static_cast<T>(sample(x, y, c));
    }
  }
  return image;
}

inline Image flat(std::uint32_t width, std::uint32_t height, int level) {
  return painted<std::uint8_t>({width, height, 3}, [=](auto...) { return level; });
}

/// One row, with the given samples.
template <class T>
Image row_image(std::uint32_t channels, SampleType type, const std::vector<T>& samples) {
  const ImageShape shape{static_cast<std::uint32_t>(samples.size() / channels), 1, channels, type};
  return painted<T>(shape, [&](auto x, auto, auto c) { return samples[x * channels + c]; });
}

inline Image noise(const ImageShape& shape) {
  std::mt19937 random(shape.width);
  Image image = image::blank_image(shape);
  for (std::byte& byte : image.data) byte = static_cast<std::byte>(random());
  return image;
}

template <class T>
std::vector<T> samples_of(const Image& image) {
  return {image.samples<T>().begin(), image.samples<T>().end()};
}

inline std::string decode_error(std::span<const std::byte> file) {
  return error_from([&] { decode_image(file); });
}

}  // namespace tripod::test
