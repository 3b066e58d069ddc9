#pragma once

#include <algorithm>
#include <array>

#include "scene/box.hpp"

namespace tripod::scene {

/// What points sweep out as they turn about the upright axis through a box's centre: a radius for each band of height.
class Profile {
 public:
  Profile() = default;
  /// Starts with no points. Any that lie outside the box are moved onto it.
  explicit Profile(const Box& box);

  void add(const glm::dvec3& point) {
    const glm::dvec3 offset = glm::clamp(point - center_, -half_size_, half_size_);
    double& band = squared_radii_[band_of(offset.y)];
    band = std::max(band, offset.x * offset.x + offset.z * offset.z);
  }

  /// Whether adding the points of this box would change nothing.
  bool encloses(const Box& box) const;

  /// The greatest dot product of `direction` with a point, measured from `pivot`, at any turn about the pivot.
  double reach(const glm::dvec3& direction, const glm::dvec3& pivot) const;

 private:
  static constexpr int bands = 128;

  int band_of(double height) const {
    return static_cast<int>(std::min<double>(bands - 1, std::max(0.0, (height + half_size_.y) * bands_per_metre_)));
  }

  glm::dvec3 center_{0};
  glm::dvec3 half_size_{0};
  double bands_per_metre_ = 0;
  std::array<double, bands> squared_radii_{};  ///< Negative for a band with no point.
};

}  // namespace tripod::scene
