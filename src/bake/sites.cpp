#include "bake/sites.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"

namespace tripod::bake {
namespace {

/// No point of a texel is further than this from the centre of one of its quarters.
constexpr float quarter_reach = 0.36F;
/// In texels: how far into a solid a lookup outside it can reach, when the solid's side runs diagonally.
constexpr float buried_reach = 2.2F;

struct Quarter {
  Spot spot;
  float distance = quarter_reach;
};

/// Off the triangle's edge, which may lie exactly in the plane of a wall.
vec2 inset(const Flat& flat, vec2 weights) {
  const vec2 centre(1 / 3.0F);
  const float distance = glm::distance(mix_corners(flat, weights), mix_corners(flat, centre));
  return glm::mix(weights, centre, 0.05F / std::max(distance, 0.1F));
}

/// For each quarter of each texel, the nearest spot of the chart.
std::vector<std::array<Quarter, 4>> rasterise(const Tile& tile) {
  std::vector<std::array<Quarter, 4>> texels(tile.size.x * tile.size.y);
  const vec2 span = glm::max(tile.size - 1, 1), start = (vec2(tile.size - 1) - span) / 2.0F;
  for (std::size_t i = 0; i < tile.chart->flats.size(); ++i) {
    const Flat flat = tile.stretched(i, start, span);
    for_each_cell(flat, 0.25F + quarter_reach, tile.size, [&](glm::ivec2 cell) {
      for (int quarter = 0; quarter < 4; ++quarter) {
        const vec2 centre = vec2(cell) + vec2(quarter & 1, quarter >> 1) / 2.0F - 0.25F;
        const vec2 weights = nearest_weights(flat, centre);
        const float distance = glm::distance(mix_corners(flat, weights), centre);
        Quarter& best = texels[cell.y * tile.size.x + cell.x][quarter];
        if (distance < best.distance) best = {{tile.chart->triangles[i], inset(flat, weights)}, distance};
      }
    });
  }
  return texels;
}

std::vector<Site> sites_in(const Tile& tile, std::uint32_t index) {
  const std::vector<std::array<Quarter, 4>> texels = rasterise(tile);
  std::vector<Site> sites;
  for (int i = 0; std::cmp_less(i, texels.size()); ++i) {
    const Quarter& best = *std::ranges::min_element(texels[i], {}, &Quarter::distance);
    if (best.distance == quarter_reach) continue;
    Site& site = sites.emplace_back(index, tile.origin + glm::ivec2(i % tile.size.x, i / tile.size.x));
    std::ranges::transform(texels[i], site.spots.begin(), [&](const Quarter& quarter) {
      return (quarter.distance < quarter_reach ? quarter : best).spot;
    });
  }
  return sites;
}

/// Looks along the surface for the inside of a single-sided face, and steps through the nearest. A face that is merely
/// wound the wrong way has a solid behind it, and is passed over.
Point unburied(Point point, float reach, const Surfaces& surfaces, const Palette& palette, const Tracer& tracer) {
  const auto inside_face = [&](const Ray& ray) {
    const std::optional<Hit> hit = tracer.nearest(ray);
    return hit && hit->back && !palette.material_of(hit->spot.triangle).double_sided ? hit : std::nullopt;
  };
  const glm::mat3 frame = frame_about(point.face_normal);
  const vec3 start = point.position;
  for (const vec3 direction : {frame[0], frame[1], -frame[0], -frame[1]}) {
    const std::optional<Hit> hit = inside_face({start, direction, reach});
    if (!hit) continue;
    const Point wall = surfaces.point_at(hit->spot, false);
    const vec3 outside = wall.position + wall.face_normal * wall.lift + point.face_normal * point.lift;
    if (inside_face({outside, unit_or_zero(wall.face_normal + point.face_normal)})) continue;
    reach = hit->distance;
    point.position = outside;
  }
  return point;
}

}  // namespace

std::vector<Site> find_sites(const Atlas& atlas) {
  std::vector<std::vector<Site>> by_tile(atlas.tiles.size());
  parallel_for(by_tile.size(), [&](std::size_t i) { by_tile[i] = sites_in(atlas.tiles[i], i); });
  std::vector<Site> sites;
  for (std::vector<Site>& more : by_tile) sites.append_range(std::exchange(more, {}));
  return sites;
}

Points points_of(const Site& site, const Atlas& atlas, const Surfaces& surfaces, const Palette& palette,
                 const Tracer& tracer) {
  Points points;
  std::ranges::transform(site.spots, points.begin(), [&](Spot spot) {
    const Point point = surfaces.point_at(spot, atlas.tiles[site.tile].back);
    return unburied(point, buried_reach * atlas.texel_size, surfaces, palette, tracer);
  });
  return points;
}

}  // namespace tripod::bake
