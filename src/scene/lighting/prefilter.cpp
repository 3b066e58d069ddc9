#include "scene/lighting/prefilter.hpp"

#include <algorithm>
#include <numbers>

#include "base/portable_math.hpp"

namespace tripod::scene {
namespace {

using std::numbers::pi;

// A bell that ends `radius` texels out, close to a Gaussian whose deviation is a quarter of that.
Panorama blur(const Panorama& source, double radius) {
  const double reach = radius * pi / source.height(), edge = portable::cos(std::min(reach, pi));
  const auto bell = [edge](double cosine) {
    const double x = (cosine - edge) / (1 - edge), cube = x * x * x;
    return cube * cube;
  };
  return convolve(source, bell, reach);
}

void add_scaled(Panorama& sum, const Panorama& term, double weight) {
  const std::span<float> out = sum.samples();
  const std::span<const float> in = term.samples();
  for (std::size_t i = 0; i < out.size(); ++i) out[i] += static_cast<float>(weight) * in[i];
}

// A narrow lobe is 1 / (a^2 + angle^2)^2, which is the integral over t of t exp(-t a^2) exp(-t angle^2): a mixture of
// Gaussians. This is the share, up to a factor, of the one that the blurred level of this width holds.
double gaussian_share(double alpha, double width) {
  constexpr double variance = 1.5;      // In texels: 1 from the blur, and 1/4 each from going down and up the levels.
  constexpr double cosine_rate = 0.65;  // The factor n.l is near exp(-0.65 angle^2).
  const double texel = 2 * pi / width;
  const double t = std::max(0.0, 1 / (2 * variance * texel * texel) - cosine_rate);
  return t * portable::exp(-t * 4 * alpha * alpha / (1 - alpha * alpha));
}

}  // namespace

Prefilter::Prefilter(Panorama source) : sharp_(blur(source, 1)) {
  levels_.push_back(std::move(source));
  while (levels_.back().width() > 8) levels_.push_back(resample(levels_.back(), levels_.back().width() / 2));
  for (const Panorama& level : levels_) blurred_.push_back(blur(level, 4));
}

const Panorama& Prefilter::level(std::uint32_t width) const {
  return *std::ranges::find(levels_, width, &Panorama::width);
}

Panorama Prefilter::ggx(double alpha) const {
  if (alpha < 0.1) return narrow_ggx(alpha);
  const auto lobe = [alpha](double cosine) {
    const double d = 1 + (alpha * alpha - 1) * (1 + cosine) / 2;
    return cosine / (d * d);
  };
  // The finer level is for lobes with a tight peak, or with a sharp edge at the horizon.
  return convolve(level(alpha < 0.3 || alpha > 0.9 ? 128 : 64), lobe, pi / 2);
}

Panorama Prefilter::charlie(double alpha) const {
  const auto lobe = [alpha](double cosine) {
    return cosine * portable::pow(std::max(0.0, (1 - cosine) / 2), 0.5 / alpha);
  };
  return convolve(level(64), lobe, pi / 2);
}

// Sums the mixture from its widest Gaussian to its narrowest, and stops at the level where nothing is left.
Panorama Prefilter::narrow_ggx(double alpha) const {
  double finer = 0;  // The Gaussians narrower than a texel, for which the sharp picture stands.
  for (int octave = 1; octave < 16; ++octave) finer += gaussian_share(alpha, sharp_.width() << octave);
  double total = finer;
  for (const Panorama& level : blurred_) total += gaussian_share(alpha, level.width());

  Panorama sum(blurred_.back().width());
  double left = 1;
  for (auto level = blurred_.rbegin(); level != blurred_.rend(); ++level) {
    sum = resample(sum, level->width());
    const double share = gaussian_share(alpha, level->width()) / total;
    add_scaled(sum, *level, share);
    if (left -= share; left < 1e-5) return sum;
  }
  add_scaled(sum, sharp_, left);
  return sum;
}

}  // namespace tripod::scene
