#include "scene/physics.hpp"

#include <algorithm>

namespace tripod::scene {
namespace {

bool lets_in(const CollisionFilter* filter, const CollisionFilter* other) {
  if (!filter) return true;
  const auto lists_other = [&](const std::vector<std::string>& list) {
    return other && std::ranges::find_first_of(list, other->systems) != list.end();
  };
  return (!filter->only_with || lists_other(*filter->only_with)) && !lists_other(filter->not_with);
}

}  // namespace

bool may_collide(const CollisionFilter* a, const CollisionFilter* b) { return lets_in(a, b) && lets_in(b, a); }

Physics& edit_physics(Scene& scene) {
  if (scene.physics.use_count() != 1)
    scene.physics = std::make_shared<Physics>(scene.physics ? *scene.physics : Physics());
  // No Physics is made const: only the scene's pointer is.
  return const_cast<Physics&>(*scene.physics);
}

void append_physics(Scene& whole, const Scene& part, int first_node, int first_mesh) {
  if (!part.physics) return;
  Physics& physics = edit_physics(whole);
  for (const Body& body : part.physics->bodies) physics.bodies.emplace_back(body).node += first_node;
  for (const Collider& original : part.physics->colliders) {
    Collider& collider = physics.colliders.emplace_back(original);
    collider.node += first_node;
    if (collider.sensor >= 0) collider.sensor += first_node;
    if (collider.shape.index >= 0)
      collider.shape.index += collider.shape.source == ColliderShape::Source::mesh ? first_mesh : first_node;
  }
  for (const Joint& original : part.physics->joints) {
    Joint& joint = physics.joints.emplace_back(original);
    joint.node += first_node;
    joint.other += first_node;
  }
}

}  // namespace tripod::scene
