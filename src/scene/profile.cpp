#include "scene/profile.hpp"

#include <glm/vec2.hpp>

namespace tripod::scene {
namespace {

double level_length(const glm::dvec3& v) { return glm::length(glm::dvec2(v.x, v.z)); }

}  // namespace

Profile::Profile(const Box& box) {
  if (box.empty()) return;
  center_ = box.center();
  half_size_ = (box.max - box.min) / 2.0;
  bands_per_metre_ = half_size_.y > 0 ? bands / (2 * half_size_.y) : 0;
  squared_radii_.fill(-1);
}

bool Profile::encloses(const Box& box) const {
  const glm::dvec3 low = box.min - center_, high = box.max - center_, furthest = glm::max(-low, high);
  for (int band = band_of(low.y); band <= band_of(high.y); ++band) {
    if (squared_radii_[band] < furthest.x * furthest.x + furthest.z * furthest.z) return false;
  }
  return true;
}

double Profile::reach(const glm::dvec3& direction, const glm::dvec3& pivot) const {
  const glm::dvec3 offset = center_ - pivot;
  double most = -std::numeric_limits<double>::infinity();
  for (int band = 0; band < bands; ++band) {
    if (squared_radii_[band] < 0) continue;
    const double height = half_size_.y * (2.0 * (direction.y > 0 ? band + 1 : band) / bands - 1);
    most = std::max(most, std::sqrt(squared_radii_[band]) * level_length(direction) + height * direction.y);
  }
  return most + level_length(offset) * level_length(direction) + offset.y * direction.y;
}

}  // namespace tripod::scene
