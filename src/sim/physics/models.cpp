#include "sim/physics/models.hpp"

#include "base/format.hpp"

namespace tripod::sim::physics {

void add_mesh(Parts& parts, const scene::Mesh& mesh, const glm::dmat4& at) {
  for (const scene::Primitive& primitive : mesh.primitives) {
    if (primitive.geometry->topology == scene::Topology::triangles && !primitive.geometry->indices.empty())
      parts.push_back({primitive.geometry, at});
  }
}

void add_drawn(Parts& parts, const scene::Scene& scene, int node, const glm::dmat4& at) {
  const scene::Node& drawn = scene.nodes[node];
  if (drawn.mesh < 0) return;
  if (!drawn.instances) return add_mesh(parts, scene.meshes[drawn.mesh], at);
  for (const glm::dmat4& instance : *drawn.instances) add_mesh(parts, scene.meshes[drawn.mesh], at * instance);
}

Parts settled(Parts parts, const glm::dmat4& transform) {
  for (Part& part : parts) {
    part.at = transform * part.at;
    // Adding 0 turns -0 into 0.
    for (int column = 0; column < 4; ++column) part.at[column] = glm::round(part.at[column] * 0x1p36) / 0x1p36 + 0.0;
  }
  return parts;
}

Hash identity_of(const Parts& parts) {
  Hash hash;
  for (const Part& part : parts) {
    const auto address = reinterpret_cast<std::uintptr_t>(part.geometry.get());
    hash = hash.then(std::as_bytes(std::span(&address, 1))).then(std::as_bytes(std::span(&part.at, 1)));
  }
  return hash;
}

Soup soup_of(const Parts& parts) {
  Soup soup;
  for (const auto& [geometry, at] : parts) {
    const auto first = static_cast<std::uint32_t>(soup.points.size());
    for (const glm::vec3& position : geometry->positions) soup.points.emplace_back(at * glm::dvec4(position, 1));
    for (const std::uint32_t index : geometry->indices) soup.indices.push_back(first + index);
  }
  return soup;
}

std::string describe_node(const scene::Scene& scene, int node) {
  const std::string& name = scene.nodes[node].name;
  return name.empty() ? formatted("node {}", node) : formatted("node {} {:?}", node, name);
}

Models::Models(const scene::Scene& scene, const scene::Physics& physics)
    : children_(scene.nodes.size()), in_model_(scene.nodes.size()) {
  for (int node = 0; node < std::ssize(scene.nodes); ++node)
    if (const int parent = scene.nodes[node].parent; parent >= 0) children_[parent].push_back(node);
  for (const int node : scene.order) in_model_[node] = true;
  for (const scene::Body& body : physics.bodies) in_model_[body.node] = false;
  for (const scene::Collider& collider : physics.colliders) in_model_[collider.node] = false;
}

Parts Models::parts_of(const scene::Scene& scene, const scene::Collider& collider) const {
  using Source = scene::ColliderShape::Source;
  const scene::ColliderShape& shape = collider.shape;
  Parts parts;
  if (shape.source == Source::mesh) {
    add_mesh(parts, scene.meshes[shape.index], glm::dmat4(1));
    return parts;
  }
  std::vector<std::pair<int, glm::dmat4>> pending{
      {shape.source == Source::subtree ? shape.index : collider.node, glm::dmat4(1)}};
  while (!pending.empty()) {
    const auto [node, at] = pending.back();
    pending.pop_back();
    add_drawn(parts, scene, node, at);
    for (const int child : children_[node]) {
      if (shape.source == Source::subtree || (shape.source == Source::model && in_model_[child]))
        pending.emplace_back(child, at * scene::local_transform(scene.nodes[child]));
    }
  }
  return parts;
}

}  // namespace tripod::sim::physics
