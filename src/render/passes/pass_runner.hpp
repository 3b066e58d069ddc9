#pragma once

#include "render/passes/pass.h"
#include "render/passes/targets.hpp"
#include "render/raster/rasteriser.hpp"
#include "render/shade/surroundings.hpp"

namespace tripod::render {

class SplatPainter;

class Tracer;

class Shadows;

/// What a frame's passes draw from.
struct PassContext {
  const DeviceScene& scene;
  const Shot& shot;
  Surroundings& surroundings;
  Shadows& shadows;
  glsl::FrameInfo frame;
};

/// How the geometry of a pass is rasterised.
RasterMode raster_mode(const graph::Pass& pass, int samples);

/// Runs the passes that features declare: binds their slots, compiles their GLSL and dispatches it.
class PassRunner {
 public:
  PassRunner(Kernels& kernels, Rasteriser& rasteriser, Targets& targets, Counters& counters);

  /// Returns the pixels that its geometry covered, if it has any.
  std::optional<std::uint64_t> run(const graph::Pass& pass, const PassContext& context);

  /// The pixels that the scene's splats touch.
  std::uint64_t splat_coverage(const PassContext& context);

  /// Binds lighting passes, for the shading that follows in this frame.
  LightingChain bind_lighting(std::span<const graph::Pass* const> passes, const PassContext& context);

  /// A resource to read, cleared first if nothing has been written to it.
  glsl::Image read(std::string_view name);

  /// Writes a view into host memory: its picture if `target` is rgba8, else its values.
  void export_view(const graph::View& view, const glsl::Image& target, const PassContext& context);

  /// Lets go of shapes that no script holds any more.
  void end_frame();

 private:
  glsl::Image read_before(const graph::Pass& pass, const std::string& name, std::size_t slot);
  KernelSource bind(const graph::Pass& pass, glsl::PassParameters& parameters);
  void bind_rays(const PassContext& context, KernelSource& source, glsl::PassParameters& parameters);
  void run_builtin(const std::string& code, glsl::PassParameters parameters, const glsl::Image& target);
  std::optional<std::uint64_t> dispatch(const graph::Pass& pass, const PassContext& context);
  std::uint64_t measure_range(const glsl::Image& values);
  const DeviceScene& shapes_of(const graph::Pass& pass);
  std::uint64_t run_splats(const graph::Pass& pass, const PassContext& context, KernelSource source,
                           glsl::PassParameters parameters);
  std::uint64_t run_material(const graph::Pass& pass, const PassContext& context, KernelSource source,
                             glsl::PassParameters parameters);

  Kernels& kernels_;
  gpu::Commands& commands_;
  Rasteriser& rasteriser_;
  Targets& targets_;
  std::shared_ptr<SplatPainter> splats_;
  std::vector<gpu::Buffer> snapshots_;
  gpu::Buffer range_;
  std::shared_ptr<Tracer> tracer_;  ///< Made when a pass first traces rays.
  std::map<std::shared_ptr<const scene::Scene>, DeviceScene> shapes_;
};

}  // namespace tripod::render
