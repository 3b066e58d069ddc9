#pragma once

#include "bake/random.hpp"
#include "bake/sites.hpp"
#include "bake/sketch.hpp"
#include "bake/sources.hpp"
#include "scene/lightmap.hpp"

namespace tripod::bake {

/// Irradiance, and where it comes from.
struct Irradiance {
  vec3 color{0};
  vec3 gradient{0};  ///< Of its brightness, as the normal tilts.

  void add(const Irradiance& other, float weight) {
    color += other.color * weight;
    gradient += other.gradient * weight;
  }
};

/// Irradiance that is estimated at random is kept apart by its kind, so that a noisy kind does not blur a sharp one.
enum Kind { from_sky, from_emitters, reflected, kind_count };

/// What was found at a site.
struct Gathered {
  vec3 position{0};
  vec3 normal{0};
  float open = 0;    ///< The share of its rays that reached the sky.
  float buried = 0;  ///< The share that met the back of a single-sided face.
  Irradiance from_lamps;
  vec4 unblocked{0};  ///< For each channel of lamps.
  std::array<Irradiance, kind_count> estimates;
  vec3 variances{0};  ///< Of each estimate's brightness.
};

/// Path tracing between matte surfaces. At each of them a path also aims at the sources of light, and the two ways of
/// finding a source are weighed by the power heuristic (Veach and Guibas 1995).
class PathTracer {
 public:
  struct Scenery {
    const Surfaces& surfaces;
    const Palette& palette;
    const Tracer& tracer;
  };

  PathTracer(const Scenery& scenery, const Subject& subject, const scene::Environment& environment);

  /// The directional ones first. The first few have a channel each, and the rest share the last.
  const std::vector<scene::BakedLight::Lamp>& lamps() const { return lamp_nodes_; }

  /// The light of every lamp at every point, which leaves no noise to filter.
  Gathered gather_lamps(const Points& points) const;

  /// The irradiance from all else, by paths that are followed to their ends.
  vec3 trace_whole_paths(const Points& points, Random random, std::uint32_t paths, std::uint32_t bounces) const;

  /// The same, by paths that end where they first land and join the whole paths that were traced from there.
  void gather(const Points& points, Random random, std::uint32_t paths, const Sketch& sketch, Gathered& gathered) const;

 private:
  bool reaches(const Point& point, const Arrival& arrival, Random& random) const;
  bool shows(const Hit& hit) const;
  vec3 aim_at_sources(const Point& point, std::span<const Lamp> lamps, Random& random) const;
  vec3 follow(Point point, vec2 fractions, std::uint32_t bounces, Random& random) const;

  Scenery scenery_;
  std::vector<scene::BakedLight::Lamp> lamp_nodes_;
  std::vector<Lamp> lamps_;
  Sky sky_;
  Emitters emitters_;
};

}  // namespace tripod::bake
