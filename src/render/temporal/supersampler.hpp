#pragma once

#include <functional>

#include "render/kernel/kernels.hpp"
#include "render/shot.hpp"

namespace tripod::render {

/// Averages renders of one moment, each shifted to another point of the pixel.
class Supersampler {
 public:
  using Draw = std::function<void(const Shot&, const glsl::Image&)>;

  explicit Supersampler(Kernels& kernels) : kernels_(kernels), commands_(kernels.commands()) {}

  /// `target` is rgba32f, and keeps its contents until the last sample has been drawn. A single one is drawn in place.
  void draw(Shot shot, std::uint32_t samples, const glsl::Image& target, const Draw& draw_one);

 private:
  Kernels& kernels_;
  gpu::Commands& commands_;
  gpu::Buffer sample_, sum_;
};

}  // namespace tripod::render
