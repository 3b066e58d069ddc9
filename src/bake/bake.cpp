#include "bake/bake.hpp"

#include "bake/encode.hpp"
#include "bake/filter.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"

namespace tripod::bake {
namespace {

constexpr std::uint32_t paths_per_whole_path = 16;

/// One for each part, and empty for those that take no light.
std::vector<Unwrapping> unwrap_all(const scene::Scene& scene, const Surfaces& surfaces) {
  std::vector<Unwrapping> unwrappings(surfaces.parts().size());
  parallel_for(unwrappings.size(), [&](std::size_t i) {
    const Part& part = surfaces.parts()[i];
    if (!scene.materials[part.material].unlit) unwrappings[i] = unwrap(surfaces, part);
  });
  return unwrappings;
}

std::vector<Tile> tiles_of(const scene::Scene& scene, const Surfaces& surfaces, std::span<const Unwrapping> unwrappings,
                           Statistics& statistics) {
  std::vector<Tile> tiles;
  for (std::size_t i = 0; i < unwrappings.size(); ++i) {
    const Part& part = surfaces.parts()[i];
    const auto& [charts, from_second_uvs] = unwrappings[i];
    if (charts.empty()) continue;
    ++(from_second_uvs ? statistics.from_second_uvs : statistics.unwrapped);
    statistics.unusable_uvs += !from_second_uvs && part.geometry->uv_sets.size() > 1;
    statistics.triangles += part.triangle_count();
    for (const Chart& chart : charts) {
      tiles.push_back({.chart = &chart});
      if (scene.materials[part.material].double_sided) tiles.push_back({.chart = &chart, .back = true});
    }
  }
  if (tiles.empty()) fail("there is nothing to bake: no lit triangles stand still");
  statistics.charts = tiles.size();
  return tiles;
}

/// Works through the sites on every thread, in batches, and reports after each.
class Batches {
 public:
  Batches(std::size_t sites, const Progress& progress) : sites_(sites), progress_(progress) {}

  /// Takes the progress on to `percent`.
  void run(std::uint32_t percent, const std::function<void(std::size_t)>& work) {
    const std::size_t count = percent - done_;
    for (std::size_t batch = 0; batch < count; ++batch) {
      const std::size_t first = sites_ * batch / count;
      parallel_ranges(sites_ * (batch + 1) / count - first, 32, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = first + begin; i < first + end; ++i) work(i);
      });
      progress_(++done_, 100);
    }
  }

 private:
  std::size_t sites_;
  const Progress& progress_;
  std::uint32_t done_ = 0;
};

}  // namespace

Result bake(const Subject& subject, const scene::Environment& environment, const Quality& quality,
            const Progress& progress) {
  Result result;
  const Surfaces surfaces(subject);
  const std::vector<Unwrapping> unwrappings = unwrap_all(subject.scene, surfaces);
  const Atlas atlas = pack(tiles_of(subject.scene, surfaces, unwrappings, result.statistics), quality.resolution);
  const std::vector<Site> sites = find_sites(atlas);
  result.statistics.texels = sites.size();
  result.statistics.texel_size = atlas.texel_size * surfaces.unit();

  const Palette palette(subject.scene, surfaces);
  const Tracer tracer(surfaces, palette);
  const PathTracer paths({surfaces, palette, tracer}, subject, environment);
  Batches batches(sites.size(), progress);
  std::vector<Points> points(sites.size());
  std::vector<Gathered> gathered(sites.size());
  Sketch sketch(atlas, surfaces.triangles().size());
  const std::uint32_t whole_paths = std::max(quality.paths / paths_per_whole_path, 4U);
  batches.run(25, [&](std::size_t i) {
    points[i] = points_of(sites[i], atlas, surfaces, palette, tracer);
    gathered[i] = paths.gather_lamps(points[i]);
    if (quality.bounces == 0) return;
    sketch.texel(sites[i].place) = gathered[i].from_lamps.color +
                                   paths.trace_whole_paths(points[i], Random(2 * i), whole_paths, quality.bounces - 1);
  });
  batches.run(93,
              [&](std::size_t i) { paths.gather(points[i], Random(2 * i + 1), quality.paths, sketch, gathered[i]); });
  points = std::vector<Points>();

  const NoiseFilter filter(gathered, atlas.texel_size, tracer);
  std::vector<TexelLight> lights(sites.size());
  batches.run(100, [&](std::size_t i) { lights[i] = TexelLight(filter.filtered(i)); });

  encode_texels(atlas, sites, lights, result.light);
  encode_patches(atlas, surfaces, result.light);
  result.light.lamps = paths.lamps();
  return result;
}

}  // namespace tripod::bake
