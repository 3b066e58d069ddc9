#pragma once

#include <glm/ext/vector_int2_sized.hpp>

#include "render/shadow/shadow.h"
#include "render/world/device_scene.hpp"
#include "scene/box.hpp"

namespace tripod::render {

/// A page, named without regard to any camera. What it holds depends on this and the scene's pose alone.
struct Page {
  std::uint64_t light = 0;  ///< LightMap::identity().
  int face = 0;
  int level = 0;
  std::int64_t x = 0;
  std::int64_t y = 0;

  auto operator<=>(const Page&) const = default;
};

/// An orthographic or perspective view from `eye`; the rows give clip x, y, z and w from positions relative to it.
glsl::View view_from(const glm::dvec3& eye, const glm::dmat4& rows, float reach = INFINITY);

/// Where one light's pages lie in the world.
class LightMap {
 public:
  /// `bounds` set the range of depths and of texel sizes; things outside them still cast shadows.
  LightMap(const PlacedLight& light, const scene::Box& bounds);

  /// Changes when the light moves in a way that changes its pages.
  std::uint64_t identity() const { return identity_; }
  bool directional() const { return directional_; }

  /// The page that holds the eye, from which a kernel's names count.
  Page page_of_eye(const glm::dvec3& eye, int face, int level) const;
  /// The page itself, at the last level.
  Page parent_of(const Page& page) const;
  /// Of a directional light: those that lookups in the air, at distances in this range from `centre`, can want.
  std::vector<Page> pages_around(const glm::dvec3& centre, double nearest, double furthest) const;

  glsl::View view_of(const Page& page) const;
  glsl::ShadowLight on_device(gpu::Commands& commands, const glm::dvec3& eye, float coarseness) const;

 private:
  double texel_size(int level) const { return std::ldexp(1.0, first_exponent_ + level); }
  glm::dvec2 in_pages(const glm::dvec3& point, int level) const;

  bool directional_;
  glm::dvec3 position_;  ///< For a directional light, the point that its grid is anchored to.
  glm::dmat3 axes_;
  double key_scale_;
  float reach_;
  float least_cosine_;
  int first_exponent_;
  int last_level_;
  std::uint64_t identity_;
};

/// The radius of the bounds, or 1 if they have none.
inline double scale_of(const scene::Box& bounds) { return bounds.radius() > 0 ? bounds.radius() : 1; }

}  // namespace tripod::render
