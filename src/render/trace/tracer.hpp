#pragma once

#include <map>

#include "base/hash.hpp"
#include "render/shot.hpp"
#include "render/trace/hierarchy.hpp"
#include "render/world/device_scene.hpp"

namespace tripod::render {

/// Keeps what trace.glsl reads in step with a scene. A shape is built once; moving a node only refits the top level.
class Tracer {
 public:
  explicit Tracer(gpu::Commands& commands) : commands_(commands) {}

  /// The address of a glsl::Tracing, which lasts for the frame.
  std::uint64_t prepare(const DeviceScene& scene, Shot shot);

 private:
  /// The primitives of one node. They overlap as a rule, so they share a hierarchy.
  using Parts = std::vector<std::shared_ptr<const scene::Geometry>>;
  struct Shape {
    PackedHierarchy hierarchy;  ///< Without its nodes.
    gpu::Buffer nodes, triangles;
  };
  struct Placement {
    Parts parts;
    const glsl::Instance* first;
    glm::vec3 centre;  ///< What packing took from the positions.
  };

  static std::vector<Placement> placements_of(const DeviceScene& scene);
  void build_shapes(const DeviceScene& scene, std::span<const Placement> placements);
  void place(const DeviceScene& scene);

  gpu::Commands& commands_;
  std::map<Parts, Shape> shapes_;
  Hierarchy top_;
  double area_when_built_ = 0;
  gpu::Buffer top_nodes_, placements_;
  glsl::TraceTree top_tree_{};
  Hash placed_;  ///< Of the instances and their geometry.
};

}  // namespace tripod::render
