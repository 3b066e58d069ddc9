#pragma once

#include "render/shadow/casters.hpp"
#include "render/shadow/page_marker.hpp"

namespace tripod::render {

/// The floor under a scene with these bounds.
glsl::GroundPlane ground_under(const scene::Box& bounds, const glm::dvec3& eye);

/// A floor that shows nothing but the shadows that fall on it, from the lights and from the sky.
class Ground {
 public:
  Ground(Kernels& kernels, Casters& casters) : kernels_(kernels), commands_(kernels.commands()), casters_(casters) {}

  void forget() { revision_ = 0; }

  /// Returns the address of each pixel's darkness. The casters must have followed the scene.
  std::uint64_t shade(const DeviceScene& scene, const scene::Box& bounds, const glsl::ShadeParameters& lit,
                      const Receivers& receivers);

 private:
  void draw_sky_map(const DeviceScene& scene, const scene::Box& bounds);

  Kernels& kernels_;
  gpu::Commands& commands_;
  Casters& casters_;
  gpu::Buffer heights_, rough_sky_map_, sky_map_, darkness_;
  std::uint64_t revision_ = 0;  ///< Of the scene in the sky map.
};

}  // namespace tripod::render
