#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "tripod/image.hpp"

namespace tripod::scene {

/// Linear RGB radiance on a latitude-longitude grid, twice as wide as it is high. Filtering is done in this form
/// because a round lobe has the same weights all along a row.
class Panorama {
 public:
  explicit Panorama(std::uint32_t width) : width_(width), samples_(row_size() * height()) {}

  std::uint32_t width() const { return width_; }
  std::uint32_t height() const { return width_ / 2; }
  std::size_t row_size() const { return std::size_t{width_} * 3; }
  float* row(std::size_t y) { return samples_.data() + y * row_size(); }
  const float* row(std::size_t y) const { return samples_.data() + y * row_size(); }
  std::span<float> samples() { return samples_; }
  std::span<const float> samples() const { return samples_; }

  operator ImageView() const { return {{width_, height(), 3, SampleType::f32}, std::as_bytes(samples())}; }

 private:
  std::uint32_t width_;
  std::vector<float> samples_;
};

/// Any picture under a tent filter, which keeps the energy and the centre of a small light. Integer samples are sRGB;
/// negative and non-finite ones count as 0.
Panorama resample(const ImageView& picture, std::uint32_t width);

/// A weight for each cosine of the angle from the lobe's axis. Its scale is free.
using Lobe = std::function<double(double)>;

/// The mean of `source` under the lobe about each texel, exact on the sphere. The lobe ends `reach` radians out.
Panorama convolve(const Panorama& source, const Lobe& lobe, double reach);

}  // namespace tripod::scene
