#include "image/compare/plane.hpp"

#include <algorithm>

#include "image/simd.hpp"

namespace tripod::image {
namespace {

/// Filters `count` consecutive values, whose neighbours lie `step` apart.
TRIPOD_VECTORISED void convolve(const Kernel& kernel, const float* centre, std::size_t step, std::size_t count,
                                float* __restrict out) {
  std::fill_n(out, count, 0.0F);
  const float* in = centre - kernel.size() / 2 * step;
  for (std::size_t tap = 0; tap < kernel.size(); ++tap) {
    const float weight = kernel[tap];
    for (std::size_t i = 0; i < count; ++i) out[i] += weight * in[tap * step + i];
  }
}

}  // namespace

Plane Plane::filtered(const Kernel& across, const Kernel& down, std::size_t margin) const {
  Plane result(width_ - 2 * margin, height_ - 2 * margin);
  std::vector<float> row(width_);
  for (std::size_t y = 0; y < result.height_; ++y) {
    convolve(down, &at(0, y + margin), width_, width_, row.data());
    convolve(across, &row[margin], 1, result.width_, &result.at(0, y));
  }
  return result;
}

}  // namespace tripod::image
