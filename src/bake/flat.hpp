#pragma once

#include "bake/surfaces.hpp"

// Triangles laid flat on a grid whose cells' centres are at whole numbers.
namespace tripod::bake {

using Flat = std::array<vec2, 3>;

inline float cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
inline float area_of(const Flat& flat) { return std::abs(cross(flat[1] - flat[0], flat[2] - flat[0])) / 2; }

/// The weights of the point of the triangle that is nearest to `point`.
vec2 nearest_weights(const Flat& flat, vec2 point);

/// The least and greatest x of the triangle between two heights; the first is the greater if it is not there.
vec2 extent_between(const Flat& flat, float low, float high);

/// Calls `visit` for each cell of the grid whose centre is within `margin` of the triangle along both axes.
template <class Visit>
void for_each_cell(const Flat& flat, float margin, glm::ivec2 size, Visit&& visit) {
  const auto cells_in = [&](vec2 extent, int count) {
    return glm::ivec2(std::clamp<float>(std::ceil(extent.x - margin), 0, count),
                      std::clamp<float>(std::floor(extent.y + margin), -1, count - 1));
  };
  const auto [top, bottom] = std::minmax({flat[0].y, flat[1].y, flat[2].y});
  const glm::ivec2 rows = cells_in({top, bottom}, size.y);
  for (int y = rows.x; y <= rows.y; ++y) {
    const glm::ivec2 columns = cells_in(extent_between(flat, y - margin, y + margin), size.x);
    for (int x = columns.x; x <= columns.y; ++x) visit(glm::ivec2(x, y));
  }
}

}  // namespace tripod::bake
