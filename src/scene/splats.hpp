#pragma once

#include <algorithm>

#include "scene/scene.hpp"

namespace tripod::scene {

/// What captured splats have beyond a script's. Their Geometry::colors are the part that is the same from every side,
/// as a display should show it.
struct SplatHarmonics {
  static constexpr int max_degree = 3;
  /// A coefficient is stored as a signed 16-bit fraction of this.
  static constexpr float range = 16;

  int degree = 0;
  bool srgb = true;          ///< Colours are sRGB-encoded, and were fitted to be blended so.
  bool by_distance = false;  ///< They are sorted by distance from the eye, not by depth along the view axis.
  /// For each splat, red, green and blue of each function above degree 0, padded to `stride` numbers.
  Blob coefficients;

  static constexpr std::size_t functions(int degree) { return (degree + 1) * (degree + 1) - 1; }
  static constexpr std::size_t stride(int degree) { return (3 * functions(degree) + 3) / 4 * 4; }

  /// `value` must not be NaN.
  static std::int16_t quantise(float value) {
    const float steps = std::min(std::max(value, -range), range) * (32767 / range);
    return static_cast<std::int16_t>(static_cast<int>(steps + 32768.5F) - 32768);
  }
};

/// The colour that the coefficients of degree 0 stand for.
inline glm::vec3 splat_color(const glm::vec3& coefficients) { return 0.5F + 0.28209479F * coefficients; }

/// For Geometry::splat_axes. The rotation may have any length; one of zero does not turn.
glm::mat3 splat_axes(const glm::dquat& rotation, const glm::vec3& deviations);

/// What the nodes in Scene::order draw, hidden or not, with each instance counted.
struct SplatCounts {
  std::uint64_t splats = 0;
  bool alone = true;  ///< Whether nothing else is drawn.
};

SplatCounts count_splats(const Scene& scene);

/// The scene with points in place of its splats, which mark the room that each cloud takes up without its floaters.
Scene with_splats_outlined(Scene scene);

}  // namespace tripod::scene
