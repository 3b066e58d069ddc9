#pragma once

#include "bake/atlas.hpp"
#include "bake/tracer.hpp"

namespace tripod::bake {

/// A texel that some surface falls in.
struct Site {
  std::uint32_t tile = 0;
  glm::ivec2 place{0};        ///< In the atlas.
  std::array<Spot, 4> spots;  ///< Spread over the surface in it.
};

using Points = std::array<Point, 4>;

/// Tile after tile.
std::vector<Site> find_sites(const Atlas& atlas);

/// Where a site's rays start. A spot just inside a solid would be black, and its darkness would be filtered out from
/// under the solid's edge; so it is moved to the outside.
Points points_of(const Site& site, const Atlas& atlas, const Surfaces& surfaces, const Palette& palette,
                 const Tracer& tracer);

}  // namespace tripod::bake
