#pragma once

#include "gpu/device.hpp"
#include "tripod/image.hpp"

namespace tripod::render {

struct Picture {
  ImageShape shape;
  Blob pixels;  ///< Empty if it is not on the host. The memory returns to the renderer, which must outlive it.
  std::uint64_t covered_pixels = 0;
  /// A resident picture is in one of these, until the next frame is drawn.
  gpu::Buffer buffer;
  gpu::Image canvas;

  ImageView view() const { return {shape, pixels}; }
};

}  // namespace tripod::render
