#include "sim/physics/dynamics.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "sim/physics/limits.hpp"

namespace tripod::sim::physics {
namespace {

/// Surfaces that slip more slowly than this have static friction.
constexpr double slipping_speed = 0.05;
/// Slower meetings do not bounce, so that bouncing ends.
constexpr double bouncing_speed = 0.2;

btDefaultCollisionConstructionInfo small_pools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize = 256;
  return info;
}

const Actor& actor_of(const btBroadphaseProxy* proxy) {
  return Actor::of(*static_cast<btCollisionObject*>(proxy->m_clientObject));
}

double combined(scene::Combine rule, double a, double b) {
  switch (rule) {
    case scene::Combine::minimum: return std::min(a, b);
    case scene::Combine::maximum: return std::max(a, b);
    case scene::Combine::multiply: return a * b;
    default: return (a + b) / 2;
  }
}

btVector3 velocity_at(const Actor& actor, const btVector3& point) {
  return actor.rigid.getVelocityInLocalPoint(point - actor.rigid.getCenterOfMassPosition());
}

/// Gives a contact the friction and the bounce of its two colliders. Returns false if their filters forbid it.
bool prepare_contact(btManifoldPoint& point, const Actor& first, const Actor& second, double seconds) {
  const scene::Collider &one = *first.piece_at(point.m_index0).collider,
                        &other = *second.piece_at(point.m_index1).collider;
  if (!scene::may_collide(one.filter.get(), other.filter.get())) return false;
  const scene::PhysicsMaterial &a = one.material, &b = other.material;
  const btVector3 relative =
      velocity_at(first, point.m_positionWorldOnA) - velocity_at(second, point.m_positionWorldOnB);
  const double closing = -relative.dot(point.m_normalWorldOnB);
  const bool slips = (relative + closing * point.m_normalWorldOnB).length() > slipping_speed;
  const auto friction = slips ? &scene::PhysicsMaterial::dynamic_friction : &scene::PhysicsMaterial::static_friction;
  point.m_combinedFriction = combined(std::min(a.friction_combine, b.friction_combine), a.*friction, b.*friction);

  // Bullet takes a gap off the bounce and adds an overlap to it, so a bounce happens once, as if at no distance.
  const bool bounces = closing > bouncing_speed && point.m_distance1 < closing * seconds;
  point.m_combinedRestitution =
      bounces ? combined(std::min(a.restitution_combine, b.restitution_combine), a.restitution, b.restitution) : 0;
  if (point.m_combinedRestitution > 0) point.m_distance1 = 0;
  return true;
}

class NearestHit final : public btCollisionWorld::ClosestRayResultCallback {
 public:
  NearestHit(const btVector3& from, const btVector3& to, const Dynamics::Accept& accept)
      : ClosestRayResultCallback(from, to), accept_(accept) {}
  bool needsCollision(btBroadphaseProxy* proxy) const override { return !accept_ || accept_(actor_of(proxy)); }

 private:
  const Dynamics::Accept& accept_;
};

class AllTouches final : public btCollisionWorld::ContactResultCallback {
 public:
  AllTouches(const btCollisionObject& probe, const Dynamics::Accept& accept) : probe_(probe), accept_(accept) {}
  bool needsCollision(btBroadphaseProxy* proxy) const override { return !accept_ || accept_(actor_of(proxy)); }

  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* a, int /*part*/, int /*index*/,
                           const btCollisionObjectWrapper* b, int /*part*/, int /*index*/) override {
    const bool is_first = a->getCollisionObject() == &probe_;
    if (point.getDistance() < 0) {
      found.push_back({&Actor::of(*(is_first ? b : a)->getCollisionObject()),
                       to_glm(is_first ? point.m_normalWorldOnB : -point.m_normalWorldOnB), -point.getDistance()});
    }
    return 0;
  }

  std::vector<Touch> found;

 private:
  const btCollisionObject& probe_;
  const Dynamics::Accept& accept_;
};

}  // namespace

DynamicsParts::DynamicsParts() : configuration(small_pools()), dispatcher(&configuration) {
  dispatcher.setDispatcherFlags(dispatcher.getDispatcherFlags() | btCollisionDispatcher::CD_STATIC_STATIC_REPORTED);
}

Dynamics::Dynamics() : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration) {
  getPairCache()->setOverlapFilterCallback(this);
  setForceUpdateAllAabbs(false);
  btContactSolverInfo& info = getSolverInfo();
  info.m_restitutionVelocityThreshold = bouncing_speed;
  // Deeper overlaps are undone without adding speed, and only by moving: turning there would call the sine.
  info.m_splitImpulsePenetrationThreshold = -0.002;
  info.m_splitImpulseTurnErp = 0;
}

void Dynamics::add(Actor& actor) {
  addRigidBody(&actor.rigid, btBroadphaseProxy::DefaultFilter, btBroadphaseProxy::AllFilter);
  check_pairs();
}

void Dynamics::check_pairs() const {
  if (broadphase.getOverlappingPairCache()->getNumOverlappingPairs() < limits::body_pairs) return;
  fail("more than the limit of {} pairs of bodies are next to each other; are many in one place?", limits::body_pairs);
}

bool Dynamics::needBroadphaseCollision(btBroadphaseProxy* a, btBroadphaseProxy* b) const {
  const Actor &first = actor_of(a), &second = actor_of(b);
  return (first.family == Family::dynamic || second.family == Family::dynamic) && first.may_meet(second) &&
         broadphase.getOverlappingPairCache()->getNumOverlappingPairs() < limits::body_pairs;
}

std::uint64_t Dynamics::advance(double seconds) {
  applyGravity();
  internalSingleStepSimulation(seconds);
  clearForces();
  check_pairs();
  return contacts_;
}

void Dynamics::wake_all() {
  for (int index = 0; index < m_nonStaticRigidBodies.size(); ++index) m_nonStaticRigidBodies[index]->activate();
}

void Dynamics::predictUnconstraintMotion(btScalar seconds) {
  for (int index = 0; index < m_nonStaticRigidBodies.size(); ++index) {
    btRigidBody& rigid = *m_nonStaticRigidBodies[index];
    if (rigid.isKinematicObject() || !rigid.isActive()) continue;
    const double kept = 1 / (1 + Actor::of(rigid).body->damping * seconds);
    rigid.setLinearVelocity(rigid.getLinearVelocity() * kept);
    rigid.setAngularVelocity(rigid.getAngularVelocity() * kept);
  }
}

void Dynamics::solveConstraints(btContactSolverInfo& info) {
  contacts_ = 0;
  for (int index = 0; index < dispatcher.getNumManifolds(); ++index) {
    btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(index);
    const Actor &first = Actor::of(*manifold.getBody0()), &second = Actor::of(*manifold.getBody1());
    for (int point = manifold.getNumContacts() - 1; point >= 0; --point) {
      if (!prepare_contact(manifold.getContactPoint(point), first, second, info.m_timeStep))
        manifold.removeContactPoint(point);
    }
    contacts_ += manifold.getNumContacts();
  }
  btDiscreteDynamicsWorld::solveConstraints(info);
}

/// A body that moves further than its own thickness in a step would pass through a wall. It is stopped just inside the
/// wall instead, where the next step finds the contact.
void Dynamics::stop_at_walls(const Actor& actor, btTransform& to) const {
  const glm::dvec3 from = to_glm(actor.rigid.getCenterOfMassPosition()), path = to_glm(to.getOrigin()) - from;
  const double clearance = 0.9 * actor.inner_radius, length = glm::length(path);
  if (clearance == 0 || length < clearance / 2) return;
  const auto is_wall = [&](const Actor& other) { return other.family != Family::dynamic && other.may_meet(actor); };
  const std::optional<Hit> hit = cast(from, from + path * (1 + clearance / length), is_wall);
  if (!hit) return;
  const double room = glm::dot(from - hit->position, hit->normal) - clearance, closing = -glm::dot(path, hit->normal);
  if (closing > room && closing > 0) to.setOrigin(to_bullet(from + path * std::max(room / closing, 0.0)));
}

void Dynamics::integrateTransforms(btScalar seconds) {
  for (int index = 0; index < m_nonStaticRigidBodies.size(); ++index) {
    btRigidBody& rigid = *m_nonStaticRigidBodies[index];
    if (!rigid.isActive()) continue;
    btTransform to =
        advanced(rigid.getWorldTransform(), rigid.getLinearVelocity(), rigid.getAngularVelocity(), seconds);
    stop_at_walls(Actor::of(rigid), to);
    rigid.setCenterOfMassTransform(to);
  }
}

std::optional<Hit> Dynamics::cast(const glm::dvec3& from, const glm::dvec3& to, const Accept& accept) const {
  NearestHit nearest(to_bullet(from), to_bullet(to), accept);
  rayTest(nearest.m_rayFromWorld, nearest.m_rayToWorld, nearest);
  if (!nearest.hasHit()) return std::nullopt;
  return Hit{&Actor::of(*nearest.m_collisionObject), to_glm(nearest.m_hitPointWorld), to_glm(nearest.m_hitNormalWorld)};
}

std::vector<Touch> Dynamics::touches(btCollisionObject& probe, const Accept& accept) {
  AllTouches all(probe, accept);
  contactTest(&probe, all);
  return std::move(all.found);
}

bool Dynamics::overlap(btCollisionObject& a, btCollisionObject& b) {
  const Accept any;
  AllTouches all(a, any);
  contactPairTest(&a, &b, all);
  return !all.found.empty();
}

}  // namespace tripod::sim::physics
