#pragma once

#include "render/raster/rasteriser.hpp"
#include "render/splat/sorter.hpp"
#include "render/splat/splat.h"

namespace tripod::render {

/// Lists the splats that each part of a window sees: projects them, sorts them, and deals them into bins in that order.
class SplatBinner {
 public:
  SplatBinner(Kernels& kernels, Counters& counters)
      : kernels_(kernels), commands_(kernels.commands()), totals_(counters), sorter_(kernels) {}

  /// Waits for the device once, so that every list can be made long enough before it is written. The result holds
  /// until the next call; asking for the same again costs nothing until forget() is called.
  const glsl::SplatLists& bin(const DeviceScene& scene, const glsl::Camera& camera, const glsl::Window& window);
  void forget() { last_request_ = {}; }

  /// Waits for the device, and returns what kernels have added to glsl::splat_pixels since the last call.
  std::uint64_t take_pixels();

  /// Those that bin() runs.
  std::vector<KernelSource> kernels() const;

 private:
  glsl::BinParameters describe(const DeviceScene& scene, const glsl::Camera& camera, const glsl::Window& window);
  void project(glsl::BinParameters& p);
  void deal(glsl::BinParameters& p);

  Kernels& kernels_;
  gpu::Commands& commands_;
  Counters& totals_;
  Sorter sorter_;
  gpu::Buffer counters_, footprints_, boxes_, order_, spare_order_, offsets_, entries_, spare_entries_;
  Hash last_request_;
  glsl::SplatLists lists_{};
};

}  // namespace tripod::render
