#include "render/temporal/exposure_meter.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <numeric>

#include "base/portable_math.hpp"
#include "render/temporal/temporal.h"

namespace tripod::render {
namespace {

constexpr double middle_grey = 0.18;
constexpr double ignored_share = 0.1;  ///< At each end, so that a lamp or a deep shadow does not swing the picture.
constexpr double half_life = 0.25;     ///< Seconds.
constexpr int most_metered = 256;      ///< Pixels, each way.

/// The mean logarithm of luminance.
std::optional<double> trimmed_mean(std::span<const std::uint32_t> bins) {
  const double total = std::accumulate(bins.begin(), bins.end(), 0.0);
  if (total == 0) return std::nullopt;
  const double low = total * ignored_share, high = total - low;
  double below = 0, sum = 0;
  for (std::size_t bin = 0; bin < bins.size(); below += bins[bin++])
    sum += static_cast<double>(bin) * (std::clamp(below + bins[bin], low, high) - std::clamp(below, low, high));
  return glsl::darkest_stop + sum / (high - low) / glsl::bins_per_stop;
}

}  // namespace

std::span<const std::uint32_t> ExposureMeter::histogram_of(const glsl::Image& light) {
  constexpr std::size_t bytes = std::size_t{4} * glsl::luminance_bins;
  commands_.reserve(bins_, bytes);
  const glm::ivec2 grid = glm::min(light.size, most_metered);
  commands_.fill(bins_, 0, bytes);
  commands_.barrier();
  kernels_.run({"temporal/meter.comp"}, glsl::MeterParameters{light, bins_.address, grid},
               std::size_t{1} * grid.x * grid.y);
  return commands_.read_now<std::uint32_t>(bins_, glsl::luminance_bins);
}

Exposure ExposureMeter::adapt(const glsl::Image& light, double step) {
  if (const std::optional<double> level = trimmed_mean(histogram_of(light))) {
    const double wanted = portable::log2(middle_grey) - *level;
    const double behind = exposure_ ? exposure_->stops - wanted : 0;
    exposure_ = {wanted + behind * portable::exp2(-std::min(step / half_life, 64.0)), wanted};
  }
  return exposure_.value_or(Exposure());
}

}  // namespace tripod::render
