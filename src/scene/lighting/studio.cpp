#include "scene/lighting/studio.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"

namespace tripod::scene {
namespace {

using std::numbers::pi;
using Vector = std::array<double, 3>;

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

double smoothstep(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

// Degrees, from +Z towards +X and up from the horizon.
Vector direction(double azimuth, double elevation) {
  const double a = azimuth * pi / 180, e = elevation * pi / 180;
  return {portable::cos(e) * portable::sin(a), portable::sin(e), portable::cos(e) * portable::cos(a)};
}

// A glowing rectangle that faces the origin from a distance of 1.
struct SoftBox {
  double azimuth, elevation;
  double half_width, half_height;
  double feather;  // The part of each half over which it fades out.
  double radiance;

  Vector axis = direction(azimuth, elevation);
  Vector right = direction(azimuth + 90, 0);
  Vector up = direction(azimuth, elevation + 90);

  double seen_along(const Vector& ray) const {
    const double depth = dot(ray, axis);
    if (depth <= 0) return 0;
    const double x = std::abs(dot(ray, right)) / (depth * half_width);
    const double y = std::abs(dot(ray, up)) / (depth * half_height);
    if (x >= 1 || y >= 1) return 0;
    const double hot_spot = 1 - 0.2 * (x * x + y * y);
    return radiance * hot_spot * smoothstep(1, 1 - feather, x) * smoothstep(1, 1 - feather, y);
  }
};

// A floor that darkens into the distance, and walls that darken towards the ceiling. Metal needs that horizon.
double backdrop(double height) {
  const double floor = 0.11 + 0.23 * smoothstep(0, -0.8, height);
  const double wall = 0.30 - 0.19 * smoothstep(0, 0.8, height);
  return floor + (wall - floor) * smoothstep(-0.05, 0.03, height);
}

}  // namespace

Panorama studio() {
  const std::array<SoftBox, 8> boxes{{
      // azimuth, elevation, half width, half height, feather, radiance
      {-22, 38, 0.40, 0.32, 0.35, 8.7},   // Key.
      {72, 14, 0.34, 0.50, 0.45, 2.3},    // Fill.
      {158, 24, 0.17, 0.55, 0.40, 7.6},   // Rim, on the right.
      {-122, 14, 0.18, 0.55, 0.40, 5.0},  // Rim, on the left.
      {200, 74, 0.50, 0.30, 0.55, 2.0},   // Top.
      {-5, -4, 1.20, 0.55, 1.00, 0.32},   // A bounce card, for flat metal that faces the camera.
      {-35, -24, 0.26, 0.50, 0.90, 1.3},  // Two low reflectors, for upright metal seen from above.
      {100, -24, 0.20, 0.50, 0.90, 0.9},
  }};

  Panorama result(512);
  std::vector<Vector> horizon(result.width());
  for (std::size_t x = 0; x < horizon.size(); ++x) horizon[x] = direction(270 - (x + 0.5) * 360 / result.width(), 0);
  parallel_for(result.height(), [&](std::size_t y) {
    const Vector meridian = direction(0, 90 - (y + 0.5) * 180 / result.height());
    for (std::size_t x = 0; x < result.width(); ++x) {
      const Vector ray{horizon[x][0] * meridian[2], meridian[1], horizon[x][2] * meridian[2]};
      double radiance = backdrop(ray[1]);
      for (const SoftBox& box : boxes) radiance += box.seen_along(ray);
      std::fill_n(result.row(y) + 3 * x, 3, static_cast<float>(radiance));
    }
  });
  return result;
}

}  // namespace tripod::scene
