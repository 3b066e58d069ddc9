#include "sim/physics/actor.hpp"

#include <algorithm>
#include <utility>

#include "sim/physics/mass.hpp"

namespace tripod::sim::physics {
namespace {

/// A body that stays under both for two seconds sleeps. Bullet's own would stop one that drifts at a walking pace.
constexpr double resting_speed = 0.01, resting_spin = 0.03;
constexpr double immovable_mass = 1e12;

}  // namespace

Actor::Actor(int node, Family family, const scene::Body* body)
    : node(node), family(family), body(body), rigid(0, nullptr, nullptr) {
  rigid.setUserPointer(this);
  rigid.setFlags(rigid.getFlags() | BT_DISABLE_WORLD_GRAVITY);
  rigid.setSleepingThresholds(resting_speed, resting_spin);
  if (family == Family::kinematic) rigid.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
}

void Actor::teleport(const btTransform& frame) {
  rigid.setWorldTransform(center_at(frame));
  rigid.setInterpolationWorldTransform(rigid.getWorldTransform());
  rigid.updateInertiaTensor();
}

void Actor::weigh(const glm::dvec3& scale, const btVector3& gravity) {
  if (family == Family::dynamic) {
    std::vector<PlacedShape> shapes;
    for (const Piece& piece : pieces)
      if (piece.placed.shape) shapes.push_back(piece.placed);
    const MassProperties properties = mass_of(*body, shapes);
    const bool immovable = body->mass == 0;
    principal_ = properties.principal;
    inner_radius = properties.inner_radius;
    rigid.setMassProps(immovable ? immovable_mass : properties.mass, properties.moments);
    rigid.setGravity(gravity * (immovable ? 0 : body->gravity_factor));
    // The gyroscopic term has no meaning with an infinite moment.
    if (properties.moments[properties.moments.minAxis()] == 0) rigid.setFlags(BT_DISABLE_WORLD_GRAVITY);
  }
  if (body->center_of_mass) principal_.setOrigin(to_bullet(*body->center_of_mass * scale));
}

void Actor::assemble(const glm::dvec3& scale, const btVector3& gravity) {
  if (!moves()) principal_ = pieces.front().placed.at;
  if (moves() && !std::exchange(weighed_, true)) weigh(scale, gravity);
  piece_of_child_.clear();
  compound_.reset();
  if (pieces.size() == 1) {
    const auto& [shape, at] = pieces.front().placed;
    if (shape && shape->held.size() == 1 && alike(to_glm(at), to_glm(principal_)))
      return rigid.setCollisionShape(shape->held.front().get());
  }
  compound_ = std::make_unique<btCompoundShape>();
  for (int index = 0; index < std::ssize(pieces); ++index) {
    const auto& [shape, at] = pieces[index].placed;
    if (!shape) continue;
    for (const auto& held : shape->held) compound_->addChildShape(principal_.inverseTimes(at), held.get());
    piece_of_child_.resize(compound_->getNumChildShapes(), index);
  }
  rigid.setCollisionShape(compound_.get());
}

bool Actor::may_meet(const Actor& other) const {
  return std::ranges::any_of(pieces, [&](const Piece& a) {
    return std::ranges::any_of(other.pieces, [&](const Piece& b) {
      return scene::may_collide(a.collider->filter.get(), b.collider->filter.get());
    });
  });
}

void Actor::each_held(const std::function<void(const Piece&, const btTransform&)>& visit) const {
  if (!compound_) return visit(pieces.front(), rigid.getWorldTransform());
  for (int child = 0; child < compound_->getNumChildShapes(); ++child) {
    if (child > 0 && piece_of_child_[child] == piece_of_child_[child - 1]) continue;
    visit(pieces[piece_of_child_[child]], rigid.getWorldTransform() * compound_->getChildTransform(child));
  }
}

}  // namespace tripod::sim::physics
