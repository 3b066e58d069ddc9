#pragma once

#include "render/passes/pass_runner.hpp"
#include "render/splat/binner.hpp"

namespace tripod::render {

/// Draws splats for passes whose slots and outputs have been bound. Each function returns the pixels covered.
class SplatPainter {
 public:
  SplatPainter(Kernels& kernels, Rasteriser& rasteriser, Counters& counters)
      : kernels_(kernels), commands_(kernels.commands()), rasteriser_(rasteriser), binner_(kernels, counters) {}

  /// Call between frames.
  void forget() { binner_.forget(); }

  /// A splat pass without shapes: the scene's own splats, into its colour.
  std::uint64_t draw_scene(const graph::Pass& pass, const PassContext& context, KernelSource source,
                           glsl::PassParameters parameters);

  /// A script's splat pass. With a `scene_depth` among the parameters, splats behind that are hidden.
  std::uint64_t draw_shapes(const graph::Pass& pass, const DeviceScene& shapes, Shot shot, KernelSource source,
                            glsl::PassParameters parameters);

  /// Runs a geometry pass's material on the scene's splats where they are the nearest surface, in a window whose
  /// meshes it has just been run on.
  std::uint64_t draw_solid(const DeviceScene& scene, KernelSource source, const glsl::PassParameters& parameters);

  /// Draws nothing.
  std::uint64_t coverage(const DeviceScene& scene, const Shot& shot);

 private:
  std::uint64_t draw_windows(const DeviceScene& scene, const Shot& shot, const KernelSource& source,
                             glsl::PassParameters parameters);
  std::uint64_t draw_window(const DeviceScene& scene, const KernelSource& source, glsl::PassParameters parameters,
                            glsl::SplatPass pass = {});

  Kernels& kernels_;
  gpu::Commands& commands_;
  Rasteriser& rasteriser_;
  SplatBinner binner_;
};

/// Whether a pass shades the nearest surface of the scene in a way that can take in its splats.
bool sees_splats(const graph::Pass& pass, const DeviceScene& scene);

}  // namespace tripod::render
