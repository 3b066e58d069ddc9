#pragma once

#include "gpu/commands.hpp"
#include "render/world/instance_order.hpp"
#include "render/world/lightmap.h"
#include "scene/scene.hpp"

namespace tripod::render {

/// A scene's bake on the device, and which part of it each instance reads.
class DeviceLightmap {
 public:
  /// Starts a pose.
  void clear() { patches_.clear(); }
  /// Adds the next instance. It gets no light from the bake if its node has moved since.
  void add(const scene::Scene& scene, const scene::Placement& placement, int node, std::size_t primitive,
           std::size_t copy);
  /// Ends the pose. All zeros if the scene has no bake.
  glsl::Lightmap write(gpu::Commands& commands, const scene::Scene& scene, const InstanceOrder& order);

 private:
  std::shared_ptr<const scene::Lightmap> uploaded_;
  std::vector<std::array<std::uint32_t, 2>> patches_;  ///< Front and back.
  gpu::Buffer texel_buffer_, corner_buffer_, patch_buffer_, lamp_buffer_;
};

}  // namespace tripod::render
