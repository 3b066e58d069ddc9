#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include "sim/physics/actor.hpp"

namespace tripod::sim::physics {

/// Where a ray meets an actor.
struct Hit {
  const Actor* actor;
  glm::dvec3 position;
  glm::dvec3 normal;  ///< Toward where the ray came from.
};

/// Where a probe overlaps an actor.
struct Touch {
  const Actor* actor;
  glm::dvec3 normal;  ///< The way out, for the probe.
  double depth;
};

/// What Bullet's world is built on, and so must be made before it.
struct DynamicsParts {
  DynamicsParts();

  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher;
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
};

/// Bullet's world, for actors. It sets none of Bullet's globals, and replaces each part of a step that would call the C
/// library's trigonometry, so that a step gives the same bits on every machine.
class Dynamics final : private DynamicsParts, public btDiscreteDynamicsWorld, private btOverlapFilterCallback {
 public:
  Dynamics();

  using btDiscreteDynamicsWorld::operator new;
  using btDiscreteDynamicsWorld::operator delete;

  void add(Actor& actor);
  /// Returns how many points of contact the step had.
  std::uint64_t advance(double seconds);
  void wake_all();

  using Accept = std::function<bool(const Actor&)>;
  /// The nearest. With no `accept`, any actor will do.
  std::optional<Hit> cast(const glm::dvec3& from, const glm::dvec3& to, const Accept& accept = {}) const;
  /// `probe` is an object that is not in the world.
  std::vector<Touch> touches(btCollisionObject& probe, const Accept& accept = {});
  bool overlap(btCollisionObject& a, btCollisionObject& b);

 private:
  bool needBroadphaseCollision(btBroadphaseProxy* a, btBroadphaseProxy* b) const override;
  void predictUnconstraintMotion(btScalar seconds) override;
  void createPredictiveContacts(btScalar /*seconds*/) override {}
  void solveConstraints(btContactSolverInfo& info) override;
  void integrateTransforms(btScalar seconds) override;

  void stop_at_walls(const Actor& actor, btTransform& to) const;
  void check_pairs() const;

  std::uint64_t contacts_ = 0;
};

}  // namespace tripod::sim::physics
