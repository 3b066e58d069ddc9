#include "render/world/device_scene.hpp"

#include <atomic>
#include <ranges>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "scene/skinning.hpp"
#include "scene/sun.hpp"

namespace tripod::render {
namespace {

/// A triangle's id has 32 bits, and the last id means "none".
constexpr std::size_t max_clusters = (std::size_t{1} << 32) / glsl::cluster_triangles - 1;

/// A skin's pose, split so that the joints' floats stay small however far away the model is.
struct SkinPose {
  glm::dvec3 origin{0};
  std::uint64_t joints = 0;
  bool mirrored = false;
};

SkinPose stage_skin(gpu::Commands& commands, const scene::Skin& skin, const scene::Placement& placement) {
  const std::vector<glm::dmat4> matrices = scene::joint_matrices(skin, placement);
  const glm::dvec3 origin = placement.world[skin.joints.front()][3];
  std::vector<glsl::Joint> joints;
  joints.reserve(matrices.size());
  for (const glm::dmat4& matrix : matrices) joints.push_back({glm::mat3(matrix), glm::dvec3(matrix[3]) - origin});
  return {origin, commands.stage(joints), glm::determinant(glm::dmat3(matrices.front())) < 0};
}

}  // namespace

PackedScene pack_scene(const scene::Scene& scene) {
  PackedScene packed;
  parallel_for(2, [&](std::size_t half) {
    if (half == 0) packed.textures = pack_textures(scene);
    if (half == 1) packed.geometry = pack_geometry(scene);
  });
  return packed;
}

DeviceScene::DeviceScene(Kernels& kernels, PackedScene packed) : kernels_(kernels), deformer_(kernels) {
  upload(std::move(packed));
}

void DeviceScene::upload(PackedScene packed) {
  packed_ = std::move(packed);
  kernels_.commands().label("scene.upload");
  const auto upload_pages = [&](std::vector<Blob>& pages) {
    std::vector<gpu::Buffer> buffers;
    for (const Blob& page : std::exchange(pages, {})) buffers.push_back(kernels_.commands().upload(page));
    return buffers;
  };
  geometry_pages_ = upload_pages(packed_.geometry.pages);
  texture_pages_ = upload_pages(packed_.textures.pages);
  for (PackedGeometry::Entry& entry : packed_.geometry.entries) entry = entry.at(geometry_pages_[entry.page].address);
}

void DeviceScene::add_instances(const scene::Scene& scene, const scene::Placement& placement, int index) {
  const scene::Node& node = scene.nodes[index];
  const SkinPose skin = node.skin < 0 ? SkinPose() : stage_skin(kernels_.commands(), scene.skins[node.skin], placement);
  for (const scene::Primitive& primitive : scene.meshes[node.mesh].primitives) {
    std::uint32_t geometry = packed_.geometry.index.at(primitive.geometry.get());
    const PackedGeometry::Entry& entry = packed_.geometry.entries[geometry];
    const bool skinned = skin.joints && entry.influences;
    if (skinned || !entry.morphs.empty()) {
      deformer_.add(entry, node.weights, skinned ? skin.joints : 0);
      geometry = packed_.geometry.entries.size() + deformed_count_++;
    }
    const std::uint32_t flags = instance_flags(scene, primitive);

    for (std::size_t copy = 0; copy < (node.instances && !skinned ? node.instances->size() : 1); ++copy) {
      glm::dmat4 transform = node.instances ? placement.world[index] * (*node.instances)[copy] : placement.world[index];
      if (skinned) transform = glm::dmat4(glm::dmat3(1));
      const auto [origin, origin_low] =
          split(skinned ? skin.origin : glm::dvec3(transform * glm::dvec4(entry.centre, 1)));
      const bool mirrored = skinned ? skin.mirrored : glm::determinant(glm::dmat3(transform)) < 0;
      const std::size_t clusters = cluster_instances_.size() + cluster_count(entry.geometry);
      if (clusters > max_clusters)
        fail("the scene draws more than {} clusters of {} triangles", max_clusters, glsl::cluster_triangles);
      if (entry.geometry.splat_axes && placement.visible[index])
        clouds_.emplace_back(instances_.size(), entry.splat_harmonics, entry.source.get());
      instances_.push_back({.basis = glm::mat3(transform),
                            .origin = origin,
                            .origin_low = origin_low,
                            .geometry = geometry,
                            .material = static_cast<std::uint32_t>(primitive.material),
                            .node = static_cast<std::uint32_t>(index),
                            .first_cluster = static_cast<std::uint32_t>(cluster_instances_.size()),
                            .flags = placement.visible[index] ? flags | (mirrored ? glsl::instance_mirrored : 0) : 0});
      lightmap_.add(scene, placement, index, &primitive - scene.meshes[node.mesh].primitives.data(), copy);
      cluster_instances_.resize(clusters, instances_.size() - 1);
      triangle_count_ += placement.visible[index] ? entry.geometry.triangle_count : 0;
    }
  }
}

void DeviceScene::write_instances() {
  gpu::Commands& commands = kernels_.commands();
  std::swap(instance_buffer_, previous_instance_buffer_);
  if (order_.is_draw_order()) {
    commands.write(instance_buffer_, instances_);
  } else {
    const std::vector<glsl::Instance> table = order_.arranged(instances_);
    std::vector<std::uint32_t> clusters;
    for (const glsl::Instance& instance : table) {
      const std::uint32_t first = instance.first_cluster;
      clusters.append_range(std::views::iota(first, first + cluster_count(geometries_[instance.geometry])));
    }
    commands.write(instance_buffer_, table);
    commands.write(cluster_order_buffer_, clusters);
    for (std::uint32_t& instance : cluster_instances_) instance = order_.place_of(instance);
    for (PlacedCloud& cloud : clouds_) cloud.instance = order_.place_of(cloud.instance);
  }
  commands.write(cluster_buffer_, cluster_instances_);
}

void DeviceScene::write_tables(const scene::Scene& scene) {
  gpu::Commands& commands = kernels_.commands();
  geometries_.clear();
  for (const PackedGeometry::Entry& entry : packed_.geometry.entries) geometries_.push_back(entry.geometry);
  deformer_.run(geometries_);
  const MaterialTable table = make_material_table(scene, packed_.textures, texture_pages_);
  write_instances();
  commands.write(geometry_buffer_, geometries_);
  materials_ = table.materials;
  commands.write(material_buffer_, materials_);
  commands.write(texture_buffer_, table.texture_groups);
  world_ = {.geometries = geometry_buffer_.address,
            .instances = instance_buffer_.address,
            .previous_instances = previous_instance_buffer_.address,
            .cluster_instances = cluster_buffer_.address,
            .cluster_order = order_.is_draw_order() ? 0 : cluster_order_buffer_.address,
            .materials = material_buffer_.address,
            .texture_groups = texture_buffer_.address,
            .cluster_count = static_cast<std::uint32_t>(cluster_instances_.size()),
            .instance_count = static_cast<std::uint32_t>(instances_.size()),
            .geometry_count = static_cast<std::uint32_t>(geometries_.size()),
            .material_count = static_cast<std::uint32_t>(materials_.size()),
            .lightmap = lightmap_.write(commands, scene, order_)};
}

void DeviceScene::pose(const scene::Scene& scene) {
  if (!packed_.geometry.covers(scene) || !packed_.textures.covers(scene)) upload(pack_scene(scene));
  const std::size_t instances_before = instances_.size();
  static std::atomic<std::uint64_t> poses;
  revision_ = ++poses;
  instances_.clear();
  cluster_instances_.clear();
  lights_.clear();
  lightmap_.clear();
  clouds_.clear();
  features_ = features_of(scene);
  deformed_count_ = triangle_count_ = 0;
  node_count_ = scene.nodes.size();

  // Draw order, which settles depth ties, is the order of the nodes in the file.
  std::vector<bool> in_scene(scene.nodes.size());
  for (const int node : scene.order) in_scene[node] = true;
  const scene::Placement placement = scene::place_nodes(scene);
  for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
    const scene::Node& node = scene.nodes[index];
    const glm::dmat4& world = placement.world[index];
    if (node.mesh >= 0 && in_scene[index]) add_instances(scene, placement, static_cast<int>(index));
    if (node.light >= 0 && placement.visible[index])
      lights_.push_back({scene.lights[node.light], world[3], -world[2], node.light});
  }
  // Otherwise the order stays, so that an instance's previous pose is at the same place.
  const bool recounted = instances_.size() != instances_before;
  if (recounted) order_ = features_.scattered && kernels_.software() ? InstanceOrder(instances_) : InstanceOrder();
  write_tables(scene);
  if (recounted) world_.previous_instances = world_.instances;
}

const PlacedLight* DeviceScene::sun() const {
  const PlacedLight* sun = nullptr;
  for (const PlacedLight& placed : lights_) {
    const bool directional = placed.light.kind == scene::Light::Kind::directional;
    if (directional && (!sun || placed.light.name == scene::added_sun)) sun = &placed;
  }
  return sun;
}

void DeviceScene::hold_still() {
  world_.previous_instances = world_.instances;
  bool changed = false;
  for (glsl::Geometry& geometry : std::span(geometries_).last(deformed_count_)) {
    changed |= std::exchange(geometry.previous_vertices, geometry.vertices) != geometry.vertices;
  }
  if (!changed) return;
  kernels_.commands().flush();
  kernels_.commands().write(geometry_buffer_, geometries_);
}

}  // namespace tripod::render
