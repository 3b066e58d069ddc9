#pragma once

#include <optional>

#include "render/kernel/kernels.hpp"
#include "render/kernel/shared.h"

namespace tripod::render {

struct Exposure {
  double stops = 0;
  double wanted = 0;  ///< What it is adapting toward.
};

/// Automatic exposure: the device counts a histogram, and the host adapts to it.
class ExposureMeter {
 public:
  explicit ExposureMeter(Kernels& kernels) : kernels_(kernels), commands_(kernels.commands()) {}

  /// The next picture with anything to meter is adapted to at once.
  void restart() { exposure_.reset(); }
  /// Meters premultiplied rgba32f light, which waits for the device, and adapts for `step` seconds.
  Exposure adapt(const glsl::Image& light, double step);
  const std::optional<Exposure>& latest() const { return exposure_; }

 private:
  std::span<const std::uint32_t> histogram_of(const glsl::Image& light);

  Kernels& kernels_;
  gpu::Commands& commands_;
  gpu::Buffer bins_;
  std::optional<Exposure> exposure_;
};

}  // namespace tripod::render
