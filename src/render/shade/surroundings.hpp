#pragma once

#include "render/kernel/kernels.hpp"
#include "render/shot.hpp"

namespace tripod::render {

/// The distant light on the device, and the table that reflecting it takes. Each is uploaded when it is first wanted.
class Surroundings {
 public:
  explicit Surroundings(Kernels& kernels) : kernels_(kernels), commands_(kernels.commands()) {}

  /// What has been painted in this frame, or else the look's own.
  glsl::Environment environment(const Look& look);
  std::uint64_t brdf_table();

  /// Filters an equirectangular rgba16f image, which is the environment until the next begin_frame().
  void paint(const glsl::Image& panorama);
  void begin_frame() { painted_.reset(); }

 private:
  Kernels& kernels_;
  gpu::Commands& commands_;
  gpu::Buffer brdf_table_, loaded_texels_, painted_texels_;
  Blob loaded_;  ///< What loaded_texels_ holds.
  std::optional<glsl::Environment> painted_;
};

}  // namespace tripod::render
