#pragma once

#include "render/passes/targets.hpp"
#include "render/raster/rasteriser.hpp"

namespace tripod::render {

/// Runs the two passes of temporal antialiasing.
class Antialiaser {
 public:
  Antialiaser(Kernels& kernels, Rasteriser& rasteriser, Targets& targets)
      : kernels_(kernels), commands_(kernels.commands()), rasteriser_(rasteriser), targets_(targets) {}

  /// Straight after the scene's colour, it reuses what that rasterised.
  void draw_guide(const graph::Pass& pass, const DeviceScene& scene, const Shot& shot);
  /// Returns the name of the target that holds the antialiased light.
  std::string resolve(const graph::Pass& pass);

 private:
  Kernels& kernels_;
  gpu::Commands& commands_;
  Rasteriser& rasteriser_;
  Targets& targets_;
  bool scene_moves_ = false;  ///< As of the last guide.
};

}  // namespace tripod::render
