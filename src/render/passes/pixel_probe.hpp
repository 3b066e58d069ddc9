#pragma once

#include "render/shot.hpp"
#include "render/world/device_scene.hpp"

namespace tripod::render {

/// A field of the shaders' Surface.
struct SurfaceField {
  std::string_view name;
  std::size_t size = 1;  ///< How many numbers.
  bool integer = false;
};

struct ProbedFragment {
  std::map<std::string_view, std::vector<double>> fields;
  bool won = false;  ///< It is the one that the `id` and `depth` views show.
};

/// The fragments that `overdraw` counts at a pixel of the picture, nearest first. Waits for the device.
std::vector<ProbedFragment> probe_pixel(Kernels& kernels, const DeviceScene& scene, const Shot& shot,
                                        const glm::ivec2& pixel, std::span<const SurfaceField> fields);

}  // namespace tripod::render
