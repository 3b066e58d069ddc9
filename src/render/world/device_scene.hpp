#pragma once

#include "render/world/deformer.hpp"
#include "render/world/device_lightmap.hpp"
#include "render/world/material_table.hpp"

namespace tripod::render {

/// A scene's bulk data, ready to upload. Packing is the slow half of loading, and can go on while a device starts.
struct PackedScene {
  PackedGeometry geometry;
  PackedTextures textures;
};

PackedScene pack_scene(const scene::Scene& scene);

struct PlacedLight {
  scene::Light light;
  glm::dvec3 position;
  glm::dvec3 direction;
  int index;  ///< In the scene's lights.
};

/// A visible instance whose geometry is splats. It has no triangles.
struct PlacedCloud {
  std::uint32_t instance;  ///< In the device's table.
  std::uint64_t harmonics;
  const scene::Geometry* source;
};

/// A double as the sum of two floats.
inline std::pair<glm::vec3, glm::vec3> split(const glm::dvec3& value) {
  const glm::vec3 high(value);
  return {high, glm::vec3(value - glm::dvec3(high))};
}

/// A scene on the device. Nothing in it depends on the camera, so a still scene costs the host nothing per frame.
class DeviceScene {
 public:
  DeviceScene(Kernels& kernels, PackedScene packed);

  /// Takes the scene's pose, materials and lights; the pose it had becomes the previous one. Geometry or textures
  /// that are new are packed here. No unflushed command may be using the scene.
  void pose(const scene::Scene& scene);
  /// Nothing has moved since the last frame.
  void hold_still();

  const glsl::World& world() const { return world_; }
  const Features& features() const { return features_; }
  const std::vector<PlacedLight>& lights() const { return lights_; }
  const std::vector<PlacedCloud>& clouds() const { return clouds_; }
  /// In draw order.
  const std::vector<glsl::Instance>& instances() const { return instances_; }
  const std::vector<glsl::Geometry>& geometries() const { return geometries_; }
  const std::vector<glsl::Material>& materials() const { return materials_; }
  const PackedGeometry& geometry() const { return packed_.geometry; }
  /// As scene::find_sun() chooses it; null for none.
  const PlacedLight* sun() const;
  /// Differs between any two poses, of this scene or another. Never 0 once posed.
  std::uint64_t revision() const { return revision_; }
  std::size_t node_count() const { return node_count_; }
  std::uint64_t triangle_count() const { return triangle_count_; }

 private:
  void upload(PackedScene packed);
  void add_instances(const scene::Scene& scene, const scene::Placement& placement, int index);
  void write_instances();
  void write_tables(const scene::Scene& scene);

  Kernels& kernels_;
  Deformer deformer_;
  DeviceLightmap lightmap_;
  PackedScene packed_;  ///< With addresses for offsets, and without its pages.
  std::vector<gpu::Buffer> geometry_pages_, texture_pages_;

  std::vector<glsl::Instance> instances_;
  InstanceOrder order_;
  std::vector<std::uint32_t> cluster_instances_;
  std::vector<glsl::Geometry> geometries_;
  std::vector<glsl::Material> materials_;
  std::uint32_t deformed_count_ = 0;
  gpu::Buffer instance_buffer_, previous_instance_buffer_, cluster_buffer_, cluster_order_buffer_, geometry_buffer_,
      material_buffer_, texture_buffer_;

  glsl::World world_{};
  Features features_;
  std::vector<PlacedLight> lights_;
  std::vector<PlacedCloud> clouds_;
  std::uint64_t revision_ = 0;
  std::size_t node_count_ = 0;
  std::uint64_t triangle_count_ = 0;
};

}  // namespace tripod::render
