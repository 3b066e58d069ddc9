#pragma once

#include "render/raster/rasteriser.hpp"
#include "render/shadow/page_pool.hpp"

namespace tripod::render {

/// Knows where the scene's clusters are, draws them into pages, and drops the pages that they have since moved in.
class Casters {
 public:
  Casters(Kernels& kernels, Counters& counters)
      : kernels_(kernels), commands_(kernels.commands()), counters_(counters), rasteriser_(kernels, counters) {}

  static KernelSource survey_kernel() { return {"shadow/survey.comp"}; }

  /// The next scene has nothing to do with the last.
  void forget() { revision_ = 0; }

  /// Catches up with the scene's pose, however many poses were skipped. Stale pages leave the pool at the next flush.
  void follow(const DeviceScene& scene, PagePool& pool);
  /// Flushes, unless that has happened since follow().
  void finish_following();

  /// Into pages of `depths`, by the views' slots. follow() must have seen the scene.
  void draw(const DeviceScene& scene, std::span<const glsl::View> views, std::uint64_t depths);

 private:
  void invalidate(PagePool& pool);

  Kernels& kernels_;
  gpu::Commands& commands_;
  Counters& counters_;
  Rasteriser rasteriser_;  ///< Its own, so that the camera's lists stay short.
  gpu::Buffer boxes_, boxes_before_, stale_;
  std::uint64_t revision_ = 0;
  std::uint32_t cluster_count_ = 0;
  bool following_ = false;
};

}  // namespace tripod::render
