#pragma once

#include <array>

#include "tripod/compare.hpp"

// Reads any image as RGBA in levels (255 for white), so that measurements need not know how it is stored.
namespace tripod::image {

template <class T>
using Rgba = std::array<T, 4>;

enum class Reading {
  levels,
  float_levels,  ///< Integer samples are rounded as a float image of the same picture would hold them.
  numbers,       ///< Unscaled: how 32-bit integers are always read.
};

/// Reads row `y` from column `x` on. Grey fills the three colours, and a missing alpha is 255.
/// Two 32-bit channels are a vector, not grey and alpha: they become red and green.
void read_levels(const ImageView& image, std::size_t x, std::size_t y, std::span<Rgba<double>> out,
                 Reading reading = Reading::levels);

template <class T>
double brightness(const Rgba<T>& pixel) {
  return (pixel[0] + pixel[1] + pixel[2]) / 3.0;
}

template <class T>
bool is_in_band(const Rgba<T>& pixel, const Band& band) {
  return brightness(pixel) >= band.low && brightness(pixel) <= band.high;
}

/// The region, or with none the whole image. One that is empty or reaches outside the image is refused.
Rect checked_region(const ImageView& image, const std::optional<Rect>& region);

}  // namespace tripod::image
