#pragma once

#include <span>

#include "scene/box.hpp"
#include "scene/profile.hpp"
#include "scene/scene.hpp"

namespace tripod::scene {

/// The room that a scene takes up.
struct Bounds : Box {
  Profile profile;
  /// The mean of the front faces' normals, by area: 1 long for a flat single-sided sheet, and about 0 for a solid.
  glm::dvec3 facing{0};
};

/// The world bounds of the visible vertices, skinned, morphed and instanced, over the whole of the chosen animations.
/// The work is bounded: animations are sampled, at their keys and in between, the more thinly the larger the scene; and
/// once many vertices have been measured, boxes around the rest stand in for them, which errs on the large side.
Bounds scene_bounds(const Scene& scene, std::span<const int> chosen);

}  // namespace tripod::scene
