#include "scene/scene.hpp"

namespace tripod::scene {
namespace {

void place(const Scene& scene, int index, Placement& placement) {
  const Node& node = scene.nodes[index];
  placement.world[index] =
      node.parent < 0 ? local_transform(node) : placement.world[node.parent] * local_transform(node);
}

}  // namespace

glm::dmat4 compose(const glm::dvec3& translation, const glm::dquat& rotation, const glm::dvec3& scale) {
  const glm::dmat3 axes = glm::mat3_cast(rotation);
  return {{axes[0] * scale.x, 0}, {axes[1] * scale.y, 0}, {axes[2] * scale.z, 0}, {translation, 1}};
}

glm::dmat4 local_transform(const Node& node) {
  return node.matrix ? *node.matrix : compose(node.translation, node.rotation, node.scale);
}

glm::dquat unit_quaternion(std::span<const double, 4> xyzw) {
  return glm::normalize(glm::dquat::wxyz(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

DrawCounts count_drawn(const Scene& scene) {
  std::vector<std::uint64_t> uses(scene.meshes.size());
  for (const int index : scene.order) {
    const Node& node = scene.nodes[index];
    if (node.mesh >= 0) uses[node.mesh] += node.instances ? node.instances->size() : 1;
  }
  DrawCounts counts;
  for (std::size_t mesh = 0; mesh < uses.size(); ++mesh) {
    const auto add = [&](std::uint64_t& sum, std::size_t each) {
      sum = static_cast<std::uint64_t>(std::min(double(sum) + double(uses[mesh]) * double(each), 0x1p53));
    };
    for (const Primitive& primitive : scene.meshes[mesh].primitives) {
      const Geometry& geometry = *primitive.geometry;
      const std::size_t corners = corners_of(geometry.topology);
      add(counts.primitives, 1);
      add(counts.vertices, geometry.positions.size());
      add(corners == 3   ? counts.triangles
          : corners == 2 ? counts.lines
                         : counts.points,
          geometry.indices.size() / corners);
    }
  }
  return counts;
}

Placement place_nodes(const Scene& scene) {
  const std::size_t count = scene.nodes.size();
  Placement placement{.world = std::vector<glm::dmat4>(count), .visible = std::vector<bool>(count)};
  std::vector<bool> placed(count);
  for (const int index : scene.order) {
    const Node& node = scene.nodes[index];
    place(scene, index, placement);
    placement.visible[index] = node.visible && (node.parent < 0 || placement.visible[node.parent]);
    placed[index] = true;
  }
  // A skin's joints may lie outside the chosen scene.
  std::vector<int> lineage;
  for (std::size_t first = 0; first < count; ++first) {
    for (int index = static_cast<int>(first); index >= 0 && !placed[index]; index = scene.nodes[index].parent) {
      lineage.push_back(index);
      placed[index] = true;
    }
    for (; !lineage.empty(); lineage.pop_back()) place(scene, lineage.back(), placement);
  }
  return placement;
}

}  // namespace tripod::scene
