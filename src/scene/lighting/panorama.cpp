#include "scene/lighting/panorama.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "image/simd.hpp"

namespace tripod::scene {
namespace {

using std::numbers::pi;
constexpr std::size_t rows_per_task = 16;

double polar_angle(std::size_t row, std::uint32_t height) { return (row + 0.5) * pi / height; }

// Reads the rows of any picture as sound, linear samples.
class LinearRows {
 public:
  explicit LinearRows(const ImageView& picture) : picture_(picture) {
    if (picture.shape.type == SampleType::f32) return;
    linear_.resize(picture.shape.type == SampleType::u8 ? 256 : 65536);
    for (std::size_t i = 0; i < linear_.size(); ++i) linear_[i] = portable::srgb_to_linear(i / (linear_.size() - 1.0));
  }

  void add(std::size_t row, float weight, std::span<float> sum) const {
    switch (picture_.shape.type) {
      case SampleType::f32: return add<float>(row, weight, sum, sound);
      case SampleType::u8:
        return add<std::uint8_t>(row, weight, sum, [this](std::uint8_t sample) { return linear_[sample]; });
      case SampleType::u16:
        return add<std::uint16_t>(row, weight, sum, [this](std::uint16_t sample) { return linear_[sample]; });
      case SampleType::u32:
        return add<std::uint32_t>(row, weight, sum, [this](std::uint32_t sample) { return linear_[sample >> 16]; });
    }
  }

 private:
  // The cap, about the sun in candela per square metre, keeps sums finite and leaves the rest of the sky some bits.
  static constexpr auto sound = [](float sample) {
    const float positive = sample > 0 ? sample : 0.0F;
    const float capped = positive < 2e9F ? positive : 2e9F;
    return sample == std::numeric_limits<float>::infinity() ? 0.0F : capped;
  };

  template <class Sample, class Convert>
  void add(std::size_t row, float weight, std::span<float> sum, Convert convert) const {
    const Sample* samples = reinterpret_cast<const Sample*>(picture_.data.data()) + row * sum.size();
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * convert(samples[i]);
  }

  ImageView picture_;
  std::vector<float> linear_;
};

struct Tap {
  std::uint32_t index;
  float weight;
};

enum class Axis { longitude, latitude };

// The source texels under the tent of texel `at`. Longitude wraps; rows count by their solid angle.
std::vector<Tap> tent(Axis axis, std::uint32_t from, std::uint32_t to, std::size_t at) {
  const double ratio = static_cast<double>(from) / to, radius = std::max(1.0, ratio), centre = (at + 0.5) * ratio - 0.5;
  const int count = static_cast<int>(from);
  std::vector<Tap> taps;
  double total = 0;
  for (int i = static_cast<int>(std::floor(centre - radius)) + 1; i < centre + radius; ++i) {
    const std::uint32_t index = axis == Axis::longitude ? (i + count) % count : std::clamp(i, 0, count - 1);
    const double area = axis == Axis::longitude ? 1 : portable::sin(polar_angle(index, from));
    taps.push_back({index, static_cast<float>(area * (radius - std::abs(i - centre)))});
    total += taps.back().weight;
  }
  for (Tap& tap : taps) tap.weight = static_cast<float>(tap.weight / total);
  return taps;
}

void resample_row(const float* row, std::uint32_t channels, std::span<const std::vector<Tap>> columns, float* out) {
  const std::size_t step = channels < 3 ? 0 : 1;
  for (const std::vector<Tap>& taps : columns) {
    float red = 0, green = 0, blue = 0;
    for (const Tap& tap : taps) {
      const float* texel = row + std::size_t{tap.index} * channels;
      red += tap.weight * texel[0];
      green += tap.weight * texel[step];
      blue += tap.weight * texel[2 * step];
    }
    *out++ = red;
    *out++ = green;
    *out++ = blue;
  }
}

constexpr std::size_t taps_per_pass = 4;

// Adds to `out` the RGB row under a symmetric filter, of which `weights` is the right half. Each weight is used on
// both sides, the first included. `wrapped` is scratch space.
TRIPOD_VECTORISED void add_filtered(std::span<const float> row, std::vector<float>& weights,
                                    std::vector<float>& wrapped, float* out) {
  while (weights.size() % taps_per_pass != 0) weights.push_back(0);
  const std::size_t margin = 3 * (weights.size() - 1);
  wrapped.assign(row.end() - margin, row.end());
  wrapped.insert(wrapped.end(), row.begin(), row.end());
  wrapped.insert(wrapped.end(), row.begin(), row.begin() + margin);
  for (std::size_t shift = 0; shift < weights.size(); shift += taps_per_pass) {
    const float *left = &wrapped[margin - 3 * shift - 9], *right = &wrapped[margin + 3 * shift];
    const float a = weights[shift], b = weights[shift + 1], c = weights[shift + 2], d = weights[shift + 3];
    for (std::size_t i = 0; i < row.size(); ++i) {
      out[i] += (a * (left[i + 9] + right[i]) + b * (left[i + 6] + right[i + 3])) +
                (c * (left[i + 3] + right[i + 6]) + d * (left[i] + right[i + 9]));
    }
  }
}

struct Angle {
  explicit Angle(double radians) : sin(portable::sin(radians)), cos(portable::cos(radians)) {}
  double sin, cos;
};

}  // namespace

Panorama resample(const ImageView& picture, std::uint32_t width) {
  const ImageShape& shape = picture.shape;
  const LinearRows rows(picture);
  std::vector<std::vector<Tap>> columns(width);
  for (std::size_t x = 0; x < width; ++x) columns[x] = tent(Axis::longitude, shape.width, width, x);

  Panorama result(width);
  parallel_ranges(result.height(), rows_per_task, [&](std::size_t begin, std::size_t end) {
    std::vector<float> sum;
    for (std::size_t y = begin; y < end; ++y) {
      sum.assign(std::size_t{shape.width} * shape.channels, 0);
      for (const Tap& tap : tent(Axis::latitude, shape.height, result.height(), y))
        rows.add(tap.index, tap.weight, sum);
      resample_row(sum.data(), shape.channels, columns, result.row(y));
    }
  });
  return result;
}

Panorama convolve(const Panorama& source, const Lobe& lobe, double reach) {
  const std::uint32_t height = source.height();
  std::vector<Angle> polar, turn;
  for (std::size_t y = 0; y < height; ++y) polar.emplace_back(polar_angle(y, height));
  for (std::size_t x = 0; x <= height; ++x) turn.emplace_back(x * pi / height);
  const double least_cosine = portable::cos(std::min(reach, pi));

  Panorama result(source.width());
  parallel_ranges(height, rows_per_task, [&](std::size_t begin, std::size_t end) {
    std::vector<float> weights, wrapped;
    for (std::size_t y = begin; y < end; ++y) {
      double total = 0;
      const auto rows = static_cast<std::size_t>(reach * height / pi) + 2;
      for (std::size_t from = y - std::min(y, rows); from < std::min<std::size_t>(y + rows, height); ++from) {
        weights.clear();
        for (std::size_t x = 0; x <= height; ++x) {
          const double cosine = polar[y].cos * polar[from].cos + polar[y].sin * polar[from].sin * turn[x].cos;
          if (cosine <= least_cosine) break;
          const double sides = x == 0 || x == height ? 0.5 : 1;  // There, left and right are the same texel.
          weights.push_back(static_cast<float>(lobe(cosine) * polar[from].sin * sides));
          total += 2.0 * weights.back();
        }
        if (!weights.empty()) add_filtered({source.row(from), source.row_size()}, weights, wrapped, result.row(y));
      }
      for (float& sample : std::span(result.row(y), result.row_size())) sample *= static_cast<float>(1 / total);
    }
  });
  return result;
}

}  // namespace tripod::scene
