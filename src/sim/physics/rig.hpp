#pragma once

#include <deque>

#include "sim/physics/dynamics.hpp"

namespace tripod::sim::physics {

/// A scene's actors and joints, kept in step with its nodes.
class Rig {
 public:
  /// `scene` is posed as the simulation starts.
  Rig(const scene::Scene& scene, scene::Physics physics);
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig();

  const scene::Physics& physics() const { return physics_; }
  Dynamics& dynamics() { return *dynamics_; }
  std::deque<Actor>& actors() { return actors_; }
  const std::deque<Actor>& actors() const { return actors_; }
  /// The dynamic or kinematic body that carries a node, or null.
  Actor* carrier_of(int node) const { return carriers_[node]; }
  bool has_bodies() const { return has_bodies_; }
  /// Grows whenever an actor moves or changes its shape.
  std::uint64_t revision() const { return revision_; }

  /// Takes what animation and scripts did to the nodes. Kinematic bodies set off, to get there in `seconds`.
  void follow_nodes(const scene::Scene& scene, double seconds);
  /// After those seconds, puts the nodes where the simulation has their bodies. Returns whether any moved.
  bool move_nodes(scene::Scene& scene);

  /// A kinematic body that is given a velocity keeps it, and moves its node.
  void set_velocities(Actor& actor, const glm::dvec3& velocity, const glm::dvec3& spin);

 private:
  void add_actors(const scene::Scene& scene);
  void add_joint(const scene::Joint& joint, const scene::Placement& placement);
  bool reshape(Actor& actor, const scene::Scene& scene, const scene::Placement& placement, const btTransform& frame);
  void follow(Actor& actor, const scene::Scene& scene, const scene::Placement& placement, double seconds);
  void place(Actor& actor, const btTransform& frame);
  bool move_node(Actor& actor, scene::Scene& scene, const glm::dmat4& parent);

  scene::Physics physics_;
  Models models_;
  ShapeMaker shapes_;
  std::deque<Actor> actors_;
  std::vector<Actor*> carriers_;
  btRigidBody anchor_;  ///< What joints to the fixed world hold on to. Bullet's own is shared by every world.
  std::vector<std::unique_ptr<btTypedConstraint>> joints_;
  std::unique_ptr<Dynamics> dynamics_;
  std::vector<std::pair<Actor*, btTransform>> under_way_;  ///< Kinematic bodies, and the frames they are going to.
  bool has_bodies_ = false;
  bool disturbed_ = false;  ///< Something that sleeping bodies may rest on has jumped.
  std::uint64_t revision_ = 0;
};

}  // namespace tripod::sim::physics
