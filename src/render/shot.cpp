#include "render/shot.hpp"

#include "render/world/device_scene.hpp"

namespace tripod::render {
namespace {

glm::mat4 to_clip(const scene::Viewpoint& view, const Shot& shot) {
  const glm::dvec2 focal = focal_length(view, shot), shift = view.shift + shot.jitter;
  const glm::dvec4 depth(view.forward(), 0), one(0, 0, 0, 1);
  const glm::dvec4 w = view.orthographic ? one : depth;
  const glm::dvec4 key = view.orthographic ? (view.far * one - depth) / (view.far - view.near) : view.near * one;
  return glm::transpose(glm::dmat4(glm::dvec4(view.axes[0], 0) * focal.x + w * shift.x,
                                   glm::dvec4(view.axes[1], 0) * focal.y + w * shift.y, key, w));
}

}  // namespace

glm::dvec2 focal_length(const scene::Viewpoint& view, const Shot& shot) {
  return glm::dvec2(1 / view.pixel_aspect, -1) * (shot.size.y / (2 * view.half_height));
}

glsl::Camera device_camera(const Shot& shot) {
  const scene::Viewpoint& view = shot.view;
  const glm::dvec2 spread = view.orthographic ? glm::dvec2(0) : 1.0 / focal_length(view, shot);
  const glm::dmat2x3 per_pixel(view.axes[0] * spread.x, view.axes[1] * spread.y);
  const auto [eye, eye_low] = split(view.eye);
  const auto [previous_eye, previous_eye_low] = split(shot.previous_view.eye);
  const bool bounded = !view.orthographic && view.far > 0;
  return {.to_clip = to_clip(view, shot),
          .previous_to_clip = to_clip(shot.previous_view, shot),
          .to_ray = glm::dmat3(per_pixel[0], per_pixel[1], view.forward() - per_pixel * (view.shift + shot.jitter)),
          .eye = eye,
          .eye_low = eye_low,
          .previous_eye = previous_eye,
          .previous_eye_low = previous_eye_low,
          .forward = view.forward(),
          .near_plane = {0, 0, -1, 1},
          .far_plane = bounded ? glm::vec4(0, 0, view.far / view.near, -1) : glm::vec4(0, 0, 1, 0),
          .half_size = glm::vec2(shot.size) / 2.0F,
          .orthographic = view.orthographic};
}

}  // namespace tripod::render
