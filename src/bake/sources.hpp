#pragma once

#include "bake/distribution.hpp"
#include "bake/tracer.hpp"
#include "scene/lighting/environment.hpp"

// The three kinds of thing that light starts from.
namespace tripod::bake {

/// Light that reaches a point from one direction, if nothing is in the way.
struct Arrival {
  vec3 direction{0};
  float distance = endless;
  vec3 light{0};      ///< Radiance; from a lamp, irradiance on a surface that faces it.
  float density = 0;  ///< How likely its source is to pick it, per steradian.
};

/// A punctual light.
class Lamp {
 public:
  Lamp(const scene::Light& light, const glm::dmat4& world, const Surfaces& surfaces);

  /// With KHR_lights_punctual's falloff.
  Arrival arrival_at(vec3 position) const;

 private:
  bool directional_;
  vec3 position_, direction_, color_;
  float unit_, inverse_range_;
  float cone_scale_ = 0, cone_offset_ = 1;
};

/// The environment, as flat cells of an octahedral map.
class Sky {
 public:
  explicit Sky(const scene::Environment& environment);

  Arrival along(vec3 direction) const;
  /// Picks only what is brighter than the mean, since paths that escape find the rest (Karlík et al. 2019).
  Arrival pick(vec2 fractions) const;

 private:
  static constexpr int side = 256;

  Arrival arrival(int cell, vec3 on_octahedron) const;

  std::vector<vec4> cells_;  ///< Radiance, and the weight that it is picked by.
  Distribution rows_;
  std::vector<Distribution> columns_;
};

/// The triangles that emit.
class Emitters {
 public:
  Emitters(const Surfaces& surfaces, const Palette& palette);

  /// From a spot that a ray has hit, on a side that shows.
  Arrival from(Spot spot, vec3 direction, float distance) const;
  Arrival pick(vec3 position, vec2 fractions) const;

 private:
  float weight_of(std::uint32_t triangle) const;

  const Surfaces& surfaces_;
  const Palette& palette_;
  std::vector<std::uint32_t> triangles_;
  Distribution shares_;
};

}  // namespace tripod::bake
