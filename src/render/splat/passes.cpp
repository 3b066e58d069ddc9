#include "render/splat/passes.hpp"

#include "render/world/material_table.hpp"

namespace tripod::render {

void declare_splat_passes(graph::Frame& frame, const scene::Scene& scene) {
  static const auto no_material = std::make_shared<const graph::Program>("", "the scene's splats");
  // The kernel tests depth against the meshes' own samples, so it has no use for the depth buffer.
  graph::Pass pass{.name = "scene.splats",
                   .kind = graph::Kind::splat,
                   .order = -1e9,
                   .program = no_material,
                   .outputs = {std::string(graph::resource::color)},
                   .blend = graph::Blend::alpha,
                   .depth = graph::DepthTest::always};
  frame.queue.push_back(pass);
  if ((features_of(scene).instance_flags & glsl::instance_transparent) == 0) return;
  pass.name = "scene.splats_behind";
  pass.phase = graph::Phase::after_opaque;
  pass.geometry = graph::GeometrySet::transparent;
  frame.queue.push_back(pass);
}

}  // namespace tripod::render
