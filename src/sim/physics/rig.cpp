#include "sim/physics/rig.hpp"

#include <BulletDynamics/ConstraintSolver/btGeneric6DofSpring2Constraint.h>

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "base/error.hpp"

namespace tripod::sim::physics {
namespace {

/// Past this, Bullet's boxes no longer tell bodies apart.
constexpr double furthest = 1e15;

/// Bullet's middle angle cannot pass a quarter turn, so the axis that turns least goes there.
RotateOrder order_for(const scene::Joint& joint) {
  const auto play = [&](int axis) {
    const glm::dvec2 range = glm::abs(joint.limits[3 + axis].value_or(glm::dvec2(4)));
    return std::max(range.x, range.y);
  };
  constexpr RotateOrder with_middle[] = {RO_YXZ, RO_XYZ, RO_XZY};
  return with_middle[std::ranges::min({0, 1, 2}, {}, play)];
}

}  // namespace

Rig::Rig(const scene::Scene& scene, scene::Physics physics)
    : physics_(std::move(physics)),
      models_(scene, physics_),
      carriers_(scene.nodes.size()),
      anchor_(0, nullptr, nullptr),
      dynamics_(std::make_unique<Dynamics>()) {
  add_actors(scene);
  const scene::Placement placement = scene::place_nodes(scene);
  for (Actor& actor : actors_) {
    follow(actor, scene, placement, 0);
    if (!actor.moves()) continue;
    const glm::dmat3 axes = actor.body->local_velocity ? glm::dmat3(to_glm(actor.frame())) : glm::dmat3(1);
    set_velocities(actor, axes * actor.body->velocity, axes * actor.body->spin);
  }
  for (const scene::Joint& joint : physics_.joints) add_joint(joint, placement);
}

Rig::~Rig() {
  for (const auto& joint : joints_) dynamics_->removeConstraint(joint.get());
  // Bullet searches every pair for each body that goes, so the pairs go first.
  btOverlappingPairCache& pairs = *dynamics_->getPairCache();
  while (const int count = pairs.getNumOverlappingPairs()) {
    const btBroadphasePair& last = pairs.getOverlappingPairArrayPtr()[count - 1];
    pairs.removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, dynamics_->getDispatcher());
  }
}

void Rig::add_actors(const scene::Scene& scene) {
  std::vector<bool> has_body(scene.nodes.size());
  for (const scene::Body& body : physics_.bodies) {
    has_body[body.node] = true;
    if (body.kind == scene::BodyKind::fixed) continue;
    const Family family = body.kind == scene::BodyKind::dynamic ? Family::dynamic : Family::kinematic;
    carriers_[body.node] = &actors_.emplace_back(body.node, family, &body);
    has_bodies_ = true;
  }
  for (const int node : scene.order)
    if (const int parent = scene.nodes[node].parent; parent >= 0 && !has_body[node])
      carriers_[node] = carriers_[parent];

  for (const scene::Collider& collider : physics_.colliders) {
    if (collider.optional && models_.parts_of(scene, collider).empty()) continue;
    Actor* actor = collider.sensor < 0 ? carriers_[collider.node] : nullptr;
    if (!actor)
      actor = &actors_.emplace_back(collider.node, collider.sensor < 0 ? Family::fixed : Family::sensor, nullptr);
    actor->pieces.push_back({&collider});
  }
}

void Rig::add_joint(const scene::Joint& joint, const scene::Placement& placement) {
  const auto rigid_of = [&](int node) -> btRigidBody& { return carriers_[node] ? carriers_[node]->rigid : anchor_; };
  const auto frame_of = [&](int node) {
    return rigid_of(node).getWorldTransform().inverseTimes(rigid_part(placement.world[node]));
  };
  btRigidBody &a = rigid_of(joint.node), &b = rigid_of(joint.other);
  if (&a == &b || (a.isStaticOrKinematicObject() && b.isStaticOrKinematicObject())) return;
  auto made = std::make_unique<btGeneric6DofSpring2Constraint>(a, b, frame_of(joint.node), frame_of(joint.other),
                                                               order_for(joint));
  for (int axis = 0; axis < 6; ++axis) {
    // To Bullet, an empty range is a free axis, and angles run the other way.
    const glm::dvec2 range = joint.limits[axis].value_or(glm::dvec2(1, -1));
    axis < 3 ? made->setLimit(axis, range.x, range.y) : made->setLimitReversed(axis, range.x, range.y);
  }
  dynamics_->addConstraint(made.get(), !joint.collide);
  joints_.push_back(std::move(made));
}

void Rig::set_velocities(Actor& actor, const glm::dvec3& velocity, const glm::dvec3& spin) {
  actor.rigid.setLinearVelocity(to_bullet(velocity));
  actor.rigid.setAngularVelocity(to_bullet(spin));
  if (actor.family == Family::dynamic) {
    actor.leads = true;
    actor.rigid.activate();
  } else {
    actor.leads = velocity != glm::dvec3(0) || spin != glm::dvec3(0);
    actor.rigid.forceActivationState(actor.leads ? DISABLE_DEACTIVATION : ISLAND_SLEEPING);
  }
}

/// Makes the shapes again if a collider's node has been scaled, or has moved within its body.
bool Rig::reshape(Actor& actor, const scene::Scene& scene, const scene::Placement& placement,
                  const btTransform& frame) {
  const glm::dmat4 to_frame = to_glm(frame.inverse());
  if (const glm::dmat4 stretch = to_frame * placement.world[actor.node]; !alike(stretch, actor.stretch))
    actor.stretch = stretch;
  const auto is_stale = [&](const Piece& piece) {
    return !alike(piece.relative, to_frame * placement.world[piece.collider->node]);
  };
  if (actor.rigid.getCollisionShape() && std::ranges::none_of(actor.pieces, is_stale)) return false;

  if (actor.rigid.isInWorld()) dynamics_->removeRigidBody(&actor.rigid);
  const bool loose = actor.family == Family::dynamic || actor.pieces.size() > 1;
  for (Piece& piece : actor.pieces) {
    if (!is_stale(piece)) continue;
    const scene::Collider& collider = *piece.collider;
    piece.relative = to_frame * placement.world[collider.node];
    piece.placed = with_context(describe_node(scene, collider.node), [&] {
      return shapes_.make(collider.shape, models_.parts_of(scene, collider), piece.relative, loose);
    });
  }
  const btTransform kept = actor.leads ? actor.frame() : frame;
  actor.assemble({actor.stretch[0][0], actor.stretch[1][1], actor.stretch[2][2]}, to_bullet(physics_.gravity));
  actor.teleport(kept);
  if (actor.family != Family::sensor) dynamics_->add(actor);
  place(actor, kept);
  return true;
}

void Rig::place(Actor& actor, const btTransform& frame) {
  actor.teleport(frame);
  ++revision_;
  if (actor.family == Family::sensor) return;
  dynamics_->updateSingleAabb(&actor.rigid);
  disturbed_ = true;
}

void Rig::follow(Actor& actor, const scene::Scene& scene, const scene::Placement& placement, double seconds) {
  const glm::dmat4& world = placement.world[actor.node];
  if (!actor.moves() && world == actor.seen) return;
  const btTransform frame = rigid_part(world);
  if (actor.family == Family::kinematic && !actor.leads && seconds > 0) {
    // It sets off from where it is, whatever becomes of its shape.
    const btTransform start = actor.frame(), from = actor.rigid.getWorldTransform(), to = actor.center_at(frame);
    if (reshape(actor, scene, placement, frame)) place(actor, start);
    const bool still = alike(to_glm(from), to_glm(to));
    actor.rigid.setLinearVelocity(still ? btVector3(0, 0, 0) : (to.getOrigin() - from.getOrigin()) / seconds);
    actor.rigid.setAngularVelocity(still ? btVector3(0, 0, 0) : spin_between(from, to, seconds));
    actor.rigid.forceActivationState(still ? ISLAND_SLEEPING : DISABLE_DEACTIVATION);
    if (!still) under_way_.emplace_back(&actor, frame);
  } else {
    reshape(actor, scene, placement, frame);
    const bool was_moved = actor.leads ? !alike(scene::local_transform(scene.nodes[actor.node]), actor.seen)
                                       : !alike(to_glm(frame), to_glm(actor.frame()));
    if (was_moved) place(actor, frame);
  }
  actor.seen = actor.moves() ? scene::local_transform(scene.nodes[actor.node]) : world;
}

void Rig::follow_nodes(const scene::Scene& scene, double seconds) {
  const scene::Placement placement = scene::place_nodes(scene);
  for (Actor& actor : actors_) follow(actor, scene, placement, seconds);
  if (std::exchange(disturbed_, false)) dynamics_->wake_all();
}

bool Rig::move_node(Actor& actor, scene::Scene& scene, const glm::dmat4& parent) {
  if (!(actor.rigid.getCenterOfMassPosition().length() < furthest))
    fail("{} has left the world: its mass or its velocity is out of all proportion", describe_node(scene, actor.node));
  if (glm::determinant(parent) == 0) return false;
  const glm::dmat4 local = glm::inverse(parent) * to_glm(actor.frame()) * actor.stretch;
  if (std::exchange(actor.seen, local) == local) return false;
  scene.nodes[actor.node].matrix = local;
  return true;
}

bool Rig::move_nodes(scene::Scene& scene) {
  if (!has_bodies_) return false;
  bool moved = !under_way_.empty();
  for (const auto& [actor, frame] : std::exchange(under_way_, {})) actor->teleport(frame);
  dynamics_->updateAabbs();

  scene::Placement placement{.world = std::vector<glm::dmat4>(scene.nodes.size())};
  for (const int node : scene.order) {
    const int above = scene.nodes[node].parent;
    const glm::dmat4 parent = above < 0 ? glm::dmat4(1) : placement.world[above];
    if (Actor* actor = carriers_[node]; actor && actor->node == node && actor->leads)
      moved |= move_node(*actor, scene, parent);
    placement.world[node] = parent * scene::local_transform(scene.nodes[node]);
  }
  // A sensor or a static collider may ride on a body.
  for (Actor& actor : actors_)
    if (!actor.moves()) follow(actor, scene, placement, 0);
  revision_ += moved;
  return moved;
}

}  // namespace tripod::sim::physics
