#pragma once

#include "scene/lighting/panorama.hpp"

namespace tripod::scene {

/// A panorama as seen under each lobe that shading needs. Every texel of the source counts and none is sampled at
/// random, so a sun leaves no noise.
class Prefilter {
 public:
  /// The width is a power of two, at least 256.
  explicit Prefilter(Panorama source);

  /// The source, with the slivers near the poles merged so that point samples do not miss them.
  const Panorama& sharp() const { return sharp_; }
  /// Under D(h) (n.l) with N = V = R (Karis 2013). With alpha 1, that is irradiance / pi.
  Panorama ggx(double alpha) const;
  /// The same with the Charlie distribution (Estevez and Kulla 2017).
  Panorama charlie(double alpha) const;

 private:
  Panorama narrow_ggx(double alpha) const;
  const Panorama& level(std::uint32_t width) const;

  Panorama sharp_;
  std::vector<Panorama> levels_;   // Each half as wide as the one before.
  std::vector<Panorama> blurred_;  // The same, under a Gaussian of one texel.
};

}  // namespace tripod::scene
