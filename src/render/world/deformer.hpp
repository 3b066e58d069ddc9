#pragma once

#include "render/kernel/kernels.hpp"
#include "render/world/packed_geometry.hpp"

namespace tripod::render {

/// Skins and morphs geometry on the device. It keeps the pose before the current one too, for motion vectors.
class Deformer {
 public:
  explicit Deformer(Kernels& kernels) : kernels_(kernels) {}

  /// Queues a primitive; `joints` is the address of staged glsl::Joints, or 0.
  void add(const PackedGeometry::Entry& rest, std::span<const float> weights, std::uint64_t joints);

  /// Poses what was queued, and appends the results to `geometries` in the same order.
  void run(std::vector<glsl::Geometry>& geometries);

 private:
  struct Job {
    glsl::DeformParameters parameters;
    bool morphs_uvs;
    bool morphs_colors;
  };

  Kernels& kernels_;
  std::vector<Job> jobs_;
  gpu::Buffer current_;
  gpu::Buffer previous_;
  std::size_t previous_size_ = 0;
};

}  // namespace tripod::render
