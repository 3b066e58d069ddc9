#include "bake/charts.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>

namespace tripod::bake {
namespace {

/// Cosines: between neighbours that meet at a crease, and between a triangle and the axis it is projected along.
constexpr float crease = 0.75F, steepest = 0.55F;

using Region = std::vector<std::uint32_t>;

/// A part's triangles, numbered from 0, and how they join.
struct Sheet {
  std::span<const Triangle> triangles;
  std::vector<vec3> normals;              ///< Zero for a triangle with no area.
  std::vector<std::uint32_t> neighbours;  ///< Across each edge.
};

/// Joins triangles along the edges whose ends have equal keys.
template <class Key>
std::vector<std::uint32_t> neighbours_by(const std::vector<std::uint32_t>& indices, const std::vector<Key>& keys) {
  std::vector<std::uint32_t> order(keys.size()), welded(keys.size());
  std::ranges::iota(order, 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t vertex) { return keys[vertex]; });
  for (std::size_t i = 1; i < order.size(); ++i)
    welded[order[i]] = welded[order[i - 1]] + (keys[order[i]] != keys[order[i - 1]]);

  std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;
  for (std::uint32_t i = 0; i < indices.size() / 3 * 3; ++i) {
    const auto [low, high] = std::minmax(welded[indices[i]], welded[indices[i - i % 3 + (i + 1) % 3]]);
    edges.emplace_back(std::uint64_t{low} << 32 | high, i);
  }
  std::ranges::sort(edges);
  std::vector<std::uint32_t> neighbours(edges.size());
  // The triangles at an edge form a ring, of two if the mesh is manifold.
  for (std::size_t first = 0, i = 0; i < edges.size(); ++i) {
    if (edges[i].first != edges[first].first) first = i;
    const bool last = i + 1 == edges.size() || edges[i + 1].first != edges[i].first;
    neighbours[edges[i].second] = edges[last ? first : i + 1].second / 3;
  }
  return neighbours;
}

/// Vertices are one if they are in one place, and with `uvs` have the same of those too.
Sheet sheet_of(const Surfaces& surfaces, const Part& part, std::span<const vec2> uvs) {
  Sheet sheet{.triangles = std::span(surfaces.triangles()).subspan(part.first_triangle, part.triangle_count())};
  for (const Triangle& triangle : sheet.triangles) sheet.normals.push_back(unit_or_zero(triangle.cross()));
  std::vector<std::array<float, 5>> keys;
  for (const vec3& position : part.geometry->positions) {
    const vec2 uv = uvs.empty() ? vec2(0) : uvs[keys.size()];
    keys.push_back({position.x, position.y, position.z, uv.x, uv.y});
  }
  sheet.neighbours = neighbours_by(part.geometry->indices, keys);
  return sheet;
}

/// Floods from each of the largest triangles left, over those whose cosine with it is above `least_cosine`.
std::vector<Region> grow_regions(const Sheet& sheet, float least_cosine) {
  std::vector<std::pair<float, std::uint32_t>> seeds;
  for (std::uint32_t i = 0; i < sheet.triangles.size(); ++i) {
    if (sheet.normals[i] != vec3(0)) seeds.emplace_back(-sheet.triangles[i].area(), i);
  }
  std::ranges::sort(seeds);
  std::vector<Region> regions;
  std::vector<bool> taken(sheet.triangles.size());
  for (const auto& [area, seed] : seeds) {
    if (taken[seed]) continue;
    taken[seed] = true;
    Region& region = regions.emplace_back(1, seed);
    for (std::size_t i = 0; i < region.size(); ++i) {
      const vec3 normal = sheet.normals[region[i]];
      for (const std::uint32_t next : std::span(sheet.neighbours).subspan(3 * std::size_t{region[i]}, 3)) {
        if (taken[next] || glm::dot(sheet.normals[next], normal) < crease) continue;
        if (glm::dot(sheet.normals[next], sheet.normals[seed]) < least_cosine) continue;
        taken[next] = true;
        region.push_back(next);
      }
    }
  }
  return regions;
}

/// The least and the greatest corner, with x along `axis`.
std::pair<vec2, vec2> bounds_along(std::span<const Flat> flats, vec2 axis) {
  vec2 low(std::numeric_limits<float>::max()), high = -low;
  for (const Flat& flat : flats) {
    for (const vec2 corner : flat) {
      const vec2 turned(glm::dot(axis, corner), cross(axis, corner));
      low = glm::min(low, turned);
      high = glm::max(high, turned);
    }
  }
  return {low, high};
}

/// Turns the chart so that its box is small and lies flat, trying the edges of a few triangles, and moves it to 0.
void straighten(Chart& chart) {
  vec2 best(1, 0);
  float least = std::numeric_limits<float>::max();
  for (std::size_t i = 0; i < chart.flats.size(); i += chart.flats.size() / 8 + 1) {
    for (int from = 2, to = 0; to < 3; from = to++) {
      const vec2 axis = unit_or_zero({chart.flats[i][to] - chart.flats[i][from], 0});
      const auto [low, high] = bounds_along(chart.flats, axis);
      const vec2 extent = high - low;
      if (axis == vec2(0) || extent.x * extent.y >= least) continue;
      least = extent.x * extent.y;
      best = extent.x >= extent.y ? axis : vec2(-axis.y, axis.x);
    }
  }
  const auto [low, high] = bounds_along(chart.flats, best);
  chart.extent = high - low;
  for (Flat& flat : chart.flats)
    for (vec2& corner : flat) corner = vec2(glm::dot(best, corner), cross(best, corner)) - low;
}

Chart chart_of(Region region, const std::function<Flat(std::uint32_t)>& flatten) {
  Chart chart{.triangles = std::move(region)};
  for (const std::uint32_t triangle : chart.triangles) chart.flats.push_back(flatten(triangle));
  straighten(chart);
  return chart;
}

/// Whether two places of the surface that lie apart fall on one place of the chart, as the turns of a ramp do.
bool overlaps(const Sheet& sheet, const Chart& chart) {
  if (chart.triangles.size() < 2 || chart.extent.y <= 0) return false;
  const int side = std::clamp(static_cast<int>(4 * std::sqrt(chart.triangles.size())), 8, 512);
  const float tolerance = chart.extent.x / side / 4;
  std::vector<std::optional<vec3>> seen(side * side);
  bool found = false;
  for (std::size_t i = 0; i < chart.flats.size() && !found; ++i) {
    Flat flat = chart.flats[i];
    for (vec2& corner : flat) corner = corner / chart.extent * static_cast<float>(side) - 0.5F;
    for_each_cell(flat, 0, glm::ivec2(side), [&](glm::ivec2 cell) {
      const vec3 position = mix_corners(sheet.triangles[chart.triangles[i]].corners, nearest_weights(flat, cell));
      std::optional<vec3>& before = seen[cell.y * side + cell.x];
      found |= before && glm::distance(*before, position) > tolerance;
      before = position;
    });
  }
  return found;
}

/// A region that overlaps itself is cut in two across the axis.
void project(const Sheet& sheet, Region region, const glm::mat3& frame, std::vector<Chart>& charts) {
  Chart chart = chart_of(std::move(region), [&](std::uint32_t triangle) {
    const auto& [a, b, c] = sheet.triangles[triangle].corners;
    return Flat{vec2(a * frame), vec2(b * frame), vec2(c * frame)};
  });
  if (!overlaps(sheet, chart)) return charts.push_back(std::move(chart));
  region = std::move(chart.triangles);
  std::ranges::sort(region, {}, [&](std::uint32_t triangle) {
    return std::pair(glm::dot(mix_corners(sheet.triangles[triangle].corners, vec2(1 / 3.0F)), frame[2]), triangle);
  });
  const auto middle = region.begin() + region.size() / 2;
  project(sheet, {region.begin(), middle}, frame, charts);
  project(sheet, {middle, region.end()}, frame, charts);
}

std::vector<Chart> projected_charts(const Sheet& sheet) {
  std::vector<Chart> charts;
  for (Region& region : grow_regions(sheet, steepest)) {
    const glm::mat3 frame = frame_about(sheet.normals[region.front()]);
    project(sheet, std::move(region), frame, charts);
  }
  return charts;
}

/// None if the set is not usable. The islands keep their sizes relative to each other.
std::vector<Chart> islands_of(const Sheet& sheet, const scene::Geometry& geometry) {
  const auto flat_of = [&](std::uint32_t triangle, float scale) {
    const std::uint32_t* vertices = &geometry.indices[3 * std::size_t{triangle}];
    const std::vector<vec2>& uvs = geometry.uv_sets[1];
    return Flat{uvs[vertices[0]] * scale, uvs[vertices[1]] * scale, uvs[vertices[2]] * scale};
  };
  double area = 0, uv_area = 0, starved = 0;
  for (std::uint32_t i = 0; i < sheet.triangles.size(); ++i) {
    area += sheet.triangles[i].area();
    uv_area += area_of(flat_of(i, 1));
  }
  const auto scale = static_cast<float>(std::sqrt(area / uv_area));
  if (!std::isnormal(scale)) return {};
  for (std::uint32_t i = 0; i < sheet.triangles.size(); ++i) {
    if (area_of(flat_of(i, scale)) < sheet.triangles[i].area() / 256) starved += sheet.triangles[i].area();
  }
  if (starved > area / 100) return {};
  std::vector<Chart> charts;
  for (Region& region : grow_regions(sheet, -2)) {
    charts.push_back(chart_of(std::move(region), [&](std::uint32_t triangle) { return flat_of(triangle, scale); }));
    // No part of a scene whose radius is 1 unrolls to this length.
    if (!(charts.back().extent.x < 1e3F) || overlaps(sheet, charts.back())) return {};
  }
  return charts;
}

}  // namespace

Unwrapping unwrap(const Surfaces& surfaces, const Part& part) {
  const scene::Geometry& geometry = *part.geometry;
  Unwrapping result;
  if (geometry.uv_sets.size() > 1) result.charts = islands_of(sheet_of(surfaces, part, geometry.uv_sets[1]), geometry);
  result.from_second_uvs = !result.charts.empty();
  if (!result.from_second_uvs) result.charts = projected_charts(sheet_of(surfaces, part, {}));
  for (Chart& chart : result.charts)
    for (std::uint32_t& triangle : chart.triangles) triangle += part.first_triangle;
  return result;
}

}  // namespace tripod::bake
