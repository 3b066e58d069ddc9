#include "render/temporal/antialiaser.hpp"

#include <glm/matrix.hpp>

#include "render/temporal/passes.hpp"
#include "render/temporal/temporal.h"

namespace tripod::render {

void Antialiaser::draw_guide(const graph::Pass& pass, const DeviceScene& scene, const Shot& shot) {
  scene_moves_ = scene.world().previous_instances != scene.world().instances;
  KernelSource kernel{"temporal/guide.comp", surface_defines({.expanded = scene.features().expanded}, 1)};
  kernel.defines["MOVING"] = scene_moves_;
  const glsl::Camera camera = device_camera(shot);
  glsl::GuideParameters parameters{.world = scene.world(),
                                   .camera = camera,
                                   .guide = targets_.overwrite(pass.outputs.front()),
                                   .from_clip = glm::inverse(glm::dmat4(camera.to_clip)),
                                   .eye_step = shot.view.eye - shot.previous_view.eye,
                                   .previous_forward = shot.previous_view.forward()};
  for (const glsl::Window& window : windows_of(shot.size)) {
    parameters.window = window;
    parameters.fragments = rasteriser_.rasterise(scene, camera, window, color_mode(1)).fragments;
    kernels_.run(kernel, parameters, block_order_count(window));
  }
}

std::string Antialiaser::resolve(const graph::Pass& pass) {
  const auto input = [&](const char* slot) -> const Resource& {
    return targets_.use(pass.inputs.at(slot), Targets::Use::read);
  };
  const glsl::AntialiasParameters parameters{.color = input("color").image,
                                             .guide = input("guide").image,
                                             .history = input("history").image,
                                             .state = input("state").image,
                                             .light = targets_.overwrite(pass.outputs[0]),
                                             .next_history = targets_.overwrite(pass.outputs[1]),
                                             .next_state = targets_.overwrite(pass.outputs[2]),
                                             .rejected = kernels_.tallies().counters({"history_rejected"}),
                                             .has_history = !input("history").fresh,
                                             .scene_moves = scene_moves_,
                                             .history_frames = history_frames};
  const glm::ivec2 size = parameters.color.size;
  commands_.barrier();
  kernels_.run({"temporal/antialias.comp"}, parameters,
               std::size_t{1} * size.x * ((size.y + glsl::resolved_rows - 1) / glsl::resolved_rows));
  commands_.barrier();
  return pass.outputs[0];
}

}  // namespace tripod::render
