#pragma once

#include <cstddef>
#include <vector>

namespace tripod::image {

/// An odd number of weights, centred on the middle one.
using Kernel = std::vector<float>;

/// One channel of floats, for filtering.
class Plane {
 public:
  Plane() = default;
  Plane(std::size_t width, std::size_t height) : width_(width), height_(height), values_(width * height) {}

  std::size_t width() const { return width_; }
  std::size_t height() const { return height_; }
  float& at(std::size_t x, std::size_t y) { return values_[y * width_ + x]; }
  const float& at(std::size_t x, std::size_t y) const { return values_[y * width_ + x]; }

  /// Applies a separable filter, and drops `margin` values, at least the kernels' radius, from every side.
  Plane filtered(const Kernel& across, const Kernel& down, std::size_t margin) const;

  bool operator==(const Plane&) const = default;

 private:
  std::size_t width_ = 0;
  std::size_t height_ = 0;
  std::vector<float> values_;
};

}  // namespace tripod::image
