#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <optional>

#include "scene/bounds.hpp"

namespace tripod::scene {

/// A camera as it stands in one frame.
struct Viewpoint {
  glm::dvec3 eye{0};
  glm::dmat3 axes{1};  ///< Right, up and back.
  /// Half the picture's height: at unit distance, or in metres if orthographic.
  double half_height = 1;
  bool orthographic = false;
  double pixel_aspect = 1;  ///< A pixel's width over its height.
  glm::dvec2 shift{0};      ///< Where the view axis meets the picture, in pixels right of and below its centre.
  double near = 0;
  double far = 0;  ///< 0 for none, in perspective only.

  glm::dvec3 forward() const { return -axes[2]; }
  bool operator==(const Viewpoint&) const = default;
};

/// Axes that look along `direction` with +Y up. Straight down has -Z at the top of the picture, and straight up +Z.
glm::dmat3 look_along(const glm::dvec3& direction);

/// The nearest and furthest that the bounds reach along the view axis. Either may be negative.
glm::dvec2 depth_range(const Viewpoint& view, const Bounds& bounds);

/// Sets near and far so that nothing in front of the eye is visibly cut, whatever the scene's scale.
void fit_clipping(Viewpoint& view, const Bounds& bounds);

/// From the world to OpenGL's clip space: y up, and z from -1 at the near plane to 1 at the far one.
glm::dmat4 view_projection(const Viewpoint& view, const glm::ivec2& size);

}  // namespace tripod::scene
