#include "render/passes/frame_info.hpp"

#include <glm/matrix.hpp>

#include "render/renderer.hpp"

namespace tripod::render {
namespace {

void add_sun(glsl::FrameInfo& frame, const DeviceScene& scene, const Look& look) {
  const PlacedLight* sun = scene.sun();
  if (!sun || !look.sun) return;
  frame.sun_direction = glm::length(sun->direction) > 0 ? -glm::normalize(sun->direction) : glm::dvec3(0, 0, 1);
  frame.sun_color = sun->light.color * sun->light.intensity * look.sun_filter;
}

void add_rays(glsl::FrameInfo& frame, const Shot& shot) {
  const scene::Viewpoint& view = shot.view;
  const glm::dvec2 size = shot.size, per_pixel = 1.0 / focal_length(view, shot);
  const glm::dmat2x3 axes(view.axes[0] * per_pixel.x, view.axes[1] * per_pixel.y);
  const glm::dmat3 across(axes[0] * size.x, axes[1] * size.y, axes * -(size / 2.0 + view.shift + shot.jitter));
  const glm::dmat3 ahead(glm::dvec3(0), glm::dvec3(0), view.forward());
  frame.origins = view.orthographic ? across : glm::dmat3(0);
  frame.rays = view.orthographic ? ahead : across + ahead;
}

}  // namespace

glsl::FrameInfo frame_info(const DeviceScene& scene, const Shot& shot, const FrameRequest& request) {
  const glm::dmat4 view_projection = scene::view_projection(shot.view, shot.size);
  glsl::FrameInfo frame{.view_projection = view_projection,
                        .inverse_view_projection = glm::inverse(view_projection),
                        .previous_view_projection = scene::view_projection(shot.previous_view, shot.size),
                        .eye = shot.view.eye,
                        .previous_eye = shot.previous_view.eye,
                        .forward = shot.view.forward(),
                        .index = request.index,
                        .size = shot.size,
                        .depth_range = glm::max(scene::depth_range(shot.view, request.bounds), 0.0),
                        .jitter = shot.jitter,
                        .time = static_cast<float>(request.time),
                        .step = static_cast<float>(request.step),
                        .exposure = shot.look.exposure};
  add_sun(frame, scene, shot.look);
  add_rays(frame, shot);
  return frame;
}

}  // namespace tripod::render
