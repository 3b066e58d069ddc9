#pragma once

#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <functional>

#include "sim/physics/shape.hpp"

namespace tripod::sim::physics {

/// In the order of the materials that colliders are drawn with.
enum class Family { fixed, dynamic, kinematic, sensor };

/// One of an actor's colliders.
struct Piece {
  const scene::Collider* collider;
  glm::dmat4 relative{0};  ///< Its node in the actor's frame, when `placed` was made.
  PlacedShape placed;
};

/// What Bullet holds for one body, one static collider or one sensor. Its frame is the rigid part of its node's.
class Actor {
 public:
  Actor(int node, Family family, const scene::Body* body);

  static const Actor& of(const btCollisionObject& object) { return *static_cast<Actor*>(object.getUserPointer()); }

  bool moves() const { return family == Family::dynamic || family == Family::kinematic; }
  btTransform frame() const { return rigid.getWorldTransform() * principal_.inverse(); }
  /// Where `rigid` is when the actor has that frame.
  btTransform center_at(const btTransform& frame) const { return frame * principal_; }
  void teleport(const btTransform& frame);
  /// Hands the pieces' shapes to Bullet. The first call also settles the mass. `rigid` must be in no world.
  void assemble(const glm::dvec3& scale, const btVector3& gravity);

  /// The piece that holds one of Bullet's child shapes.
  const Piece& piece_at(int child) const { return pieces[pieces.size() == 1 ? 0 : piece_of_child_[child]]; }
  /// Whether the filters let any collider of this meet any of the other.
  bool may_meet(const Actor& other) const;
  /// Calls `visit` with each piece that has a shape, and where Bullet has that shape in the world.
  void each_held(const std::function<void(const Piece&, const btTransform&)>& visit) const;

  int node;
  Family family;
  const scene::Body* body;  ///< Null unless it moves.
  std::vector<Piece> pieces;
  btRigidBody rigid;
  double inner_radius = 0;  ///< See MassProperties.

  bool leads = false;     ///< The simulation moves the node, and not the node the actor.
  glm::dmat4 stretch{1};  ///< What the node's transform has besides the frame.
  glm::dmat4 seen{0};     ///< The node's transform when last in step: its own if the actor moves, else in the world.

 private:
  void weigh(const glm::dvec3& scale, const btVector3& gravity);

  bool weighed_ = false;
  btTransform principal_ = btTransform::getIdentity();
  std::unique_ptr<btCompoundShape> compound_;
  std::vector<int> piece_of_child_;
};

}  // namespace tripod::sim::physics
