#include "render/splat/painter.hpp"

#include "render/passes/bindings.hpp"

namespace tripod::render {

bool sees_splats(const graph::Pass& pass, const DeviceScene& scene) {
  return !scene.clouds().empty() && pass.kind == graph::Kind::geometry && pass.depth == graph::DepthTest::nearest &&
         pass.blend == graph::Blend::replace && pass.geometry != graph::GeometrySet::transparent;
}

std::uint64_t SplatPainter::draw_window(const DeviceScene& scene, const KernelSource& source,
                                        glsl::PassParameters parameters, glsl::SplatPass pass) {
  std::vector<KernelSource> sources = binner_.kernels();
  sources.insert(sources.begin(), source);
  kernels_.prepare(sources);
  pass.lists = binner_.bin(scene, parameters.camera, parameters.window);
  parameters.world = scene.world();
  parameters.splats = commands_.stage(std::as_bytes(std::span(&pass, 1)));
  commands_.label("splats.draw");
  commands_.barrier();
  kernels_.run(source, parameters, block_order_count(parameters.window));
  return binner_.take_pixels();
}

std::uint64_t SplatPainter::draw_windows(const DeviceScene& scene, const Shot& shot, const KernelSource& source,
                                         glsl::PassParameters parameters) {
  parameters.camera = device_camera(shot);
  std::uint64_t covered = 0;
  for (const glsl::Window& window : windows_of(shot.size)) {
    parameters.window = window;
    covered += draw_window(scene, source, parameters);
  }
  return covered;
}

std::uint64_t SplatPainter::draw_scene(const graph::Pass& pass, const PassContext& context, KernelSource source,
                                       glsl::PassParameters parameters) {
  const Look& look = context.shot.look;
  const bool meshes = context.scene.triangle_count() > 0;
  parameters.camera = device_camera(context.shot);
  source.file = "splat/color.comp";
  source.defines.insert(
      {{"SAMPLES", look.samples}, {"MESHES", meshes}, {"BEHIND", pass.geometry == graph::GeometrySet::transparent}});
  const glsl::SplatPass finish{
      .background = look.background == Background::color ? glm::vec4(look.background_color, 1) : glm::vec4(0),
      .neutral = look.tonemap == Tonemap::neutral};
  std::uint64_t covered = 0;
  for (const glsl::Window& window : windows_of(context.shot.size)) {
    parameters.window = window;
    if (meshes) {
      parameters.fragments =
          rasteriser_.rasterise(context.scene, parameters.camera, window, color_mode(look.samples)).fragments;
    }
    covered += draw_window(context.scene, source, parameters, finish);
  }
  return covered;
}

std::uint64_t SplatPainter::draw_shapes(const graph::Pass& pass, const DeviceScene& shapes, Shot shot,
                                        KernelSource source, glsl::PassParameters parameters) {
  using graph::DepthTest;
  source.file = "splat/material.comp";
  source.defines.merge(surface_defines(shapes.features(), 1));
  source.defines.insert({{"MATERIAL", surface_use(*pass.program) == SurfaceUse::material},
                         {"TEST_SCENE", pass.depth == DepthTest::scene},
                         {"NEAREST", pass.depth == DepthTest::nearest || pass.depth == DepthTest::equal},
                         {"TEST_EQUAL", pass.depth == DepthTest::equal},
                         {"COUNTS", !pass.counters.empty()}});
  const glm::ivec2 picture = std::exchange(shot.size, parameters.outputs[0].size);
  return draw_windows(shapes, shot, source, parameters) * area(picture) / area(shot.size);
}

std::uint64_t SplatPainter::coverage(const DeviceScene& scene, const Shot& shot) {
  if (scene.clouds().empty()) return 0;
  return draw_windows(scene, shot, {"splat/coverage.comp", {{"SAMPLES", 1}, {"BLEND", 0}, {"FORMATS", 0}}}, {});
}

std::uint64_t SplatPainter::draw_solid(const DeviceScene& scene, KernelSource source,
                                       const glsl::PassParameters& parameters) {
  source.file = "splat/solid.comp";
  return draw_window(scene, source, parameters);
}

}  // namespace tripod::render
