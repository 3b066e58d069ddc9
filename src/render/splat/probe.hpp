#pragma once

#include "render/raster/rasteriser.hpp"

namespace tripod::render {

/// One pixel's question. `record` is GLSL that defines tripod_record(Surface), which calls tripod_put() `words` times.
struct SplatProbe {
  glsl::Camera camera;
  glsl::Window window;
  glsl::Fragments nearest_meshes;
  glm::ivec2 pixel;  ///< In the picture.
  std::string record;
  std::uint32_t words = 0;
};

/// The record of the splat that views show at the pixel; empty if they show none. Waits for the device.
std::vector<std::uint32_t> probe_splat(Kernels& kernels, Rasteriser& rasteriser, const DeviceScene& scene,
                                       const SplatProbe& probe);

}  // namespace tripod::render
