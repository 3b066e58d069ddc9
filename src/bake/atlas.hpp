#pragma once

#include "bake/charts.hpp"

namespace tripod::bake {

/// One side of a chart, in the atlas. The chart's edges lie on the centres of the outermost texels, so a bilinear
/// lookup never reads another tile. A chart much narrower than a texel has one row or column.
struct Tile {
  const Chart* chart = nullptr;
  bool back = false;
  glm::ivec2 origin{0};
  glm::ivec2 size{0};

  /// One of the chart's triangles, stretched so that the chart runs from `start` over `span`.
  Flat stretched(std::size_t triangle, vec2 start, vec2 span) const {
    Flat flat = chart->flats[triangle];
    for (vec2& corner : flat) corner = start + corner / glm::max(chart->extent, 1e-30F) * span;
    return flat;
  }
  /// The same, where it is looked up.
  Flat placed(std::size_t triangle) const { return stretched(triangle, origin, size - 1); }
};

struct Atlas {
  std::vector<Tile> tiles;
  glm::ivec2 size{0};
  float texel_size = 0;
};

/// Sizes and places the tiles, with texels as small as fit in a square of this side. Throws if none do.
Atlas pack(std::vector<Tile> tiles, int side);

}  // namespace tripod::bake
