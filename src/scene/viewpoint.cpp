#include "scene/viewpoint.hpp"

#include <algorithm>

namespace tripod::scene {

glm::dmat3 look_along(const glm::dvec3& direction) {
  const glm::dvec3 back = -glm::normalize(direction);
  const glm::dvec3 level(back.z, 0, -back.x);
  const glm::dvec3 right = glm::length(level) > 1e-12 ? glm::normalize(level) : glm::dvec3(1, 0, 0);
  return {right, glm::cross(back, right), back};
}

glm::dvec2 depth_range(const Viewpoint& view, const Bounds& bounds) {
  if (bounds.empty()) return {0, 1};
  const double middle = glm::dot(bounds.center() - view.eye, view.forward());
  const double reach = glm::dot((bounds.max - bounds.min) / 2.0, glm::abs(view.forward()));
  return {middle - reach, middle + reach};
}

void fit_clipping(Viewpoint& view, const Bounds& bounds) {
  const double radius = bounds.radius() > 0 ? bounds.radius() : 1;
  if (view.orthographic) {
    // Depth is linear here, so a wider range costs precision; the margin is for what scripts move or draw.
    const glm::dvec2 range = depth_range(view, bounds);
    view.near = std::max(range.x - 4 * radius, 0.0);
    view.far = std::max(range.y, view.near) + 4 * radius;
  } else {
    // Reversed floating-point depth loses nothing to a close near plane, and needs no far one.
    view.near = std::min(radius, 100.0) * 1e-5;
    view.far = 0;
  }
}

glm::dmat4 view_projection(const Viewpoint& view, const glm::ivec2& size) {
  const double near = view.near, far = view.far;
  glm::dmat4 projection(0);
  projection[0][0] = size.y / (view.half_height * size.x * view.pixel_aspect);
  projection[1][1] = 1 / view.half_height;
  const glm::dvec2 shift = glm::dvec2(2, -2) * view.shift / glm::dvec2(size);
  if (view.orthographic) {
    projection[2] = {0, 0, 2 / (near - far), 0};
    projection[3] = {shift, (far + near) / (near - far), 1};
  } else {
    projection[2] = {-shift, far > 0 ? (far + near) / (near - far) : -1, -1};
    projection[3] = {0, 0, far > 0 ? 2 * far * near / (near - far) : -2 * near, 0};
  }
  glm::dmat4 to_view(glm::transpose(view.axes));
  to_view[3] = glm::dvec4(-view.eye * view.axes, 1);
  return projection * to_view;
}

}  // namespace tripod::scene
