#pragma once

#include <BulletCollision/CollisionShapes/btCapsuleShape.h>

#include "sim/physics/dynamics.hpp"

namespace tripod::sim::physics {

/// Someone who walks among the colliders. The trunk is a capsule that floats a step's height above the feet, so that
/// what is lower passes under it, and rays from there find the ground.
class Character {
 public:
  /// Stands up, if the ground is nearer to the eye than the feet would be.
  Character(Dynamics& dynamics, const scene::Physics& physics, const glm::dvec3& eye);

  /// Tries to go `move` on the level, which is a small part of its radius. Returns how far its own legs took it.
  glm::dvec3 advance(const glm::dvec3& move, double seconds);

  glm::dvec3 eye() const { return feet_ + glm::dvec3(0, build_.eye + eye_lag_, 0); }
  bool is_falling() const { return !ground_; }
  /// The node that was last in the way, or -1.
  int obstacle() const { return obstacle_; }
  /// All of it, from head to foot, for sensors to find.
  btCollisionObject& outline();

 private:
  std::optional<Touch> deepest_touch();
  void push_out(const glm::dvec3& move, double seconds);
  std::optional<Hit> find_ground(double above, double below) const;
  bool is_firm(const Hit& ground) const { return ground.normal.y >= firm_normal_; }
  bool is_out_of_reach(const Hit& ground, double from) const;
  std::optional<Hit> try_move(const glm::dvec3& from, const glm::dvec3& move, double seconds);
  void stand_on(const std::optional<Hit>& ground, double seconds);
  void ease_eye(const glm::dvec3& moved, double seconds);

  Dynamics& dynamics_;
  scene::Physique build_;
  double gravity_;
  double firm_normal_;  ///< The least y of the normal of ground that it can stand on.
  btCapsuleShape trunk_shape_, outline_shape_;
  btCollisionObject trunk_, outline_;

  glm::dvec3 feet_;
  std::optional<Hit> ground_;
  std::optional<double> firm_height_;  ///< Of the last firm ground, while that is within a step.
  double fall_speed_ = 0;
  glm::dvec3 slide_{0};  ///< Its velocity down a slope, on the level.
  double overlap_ = 0;   ///< How deep it was left in something.
  double eye_lag_ = 0;   ///< The part of a step up or down that the eye has yet to take.
  int obstacle_ = -1;
};

}  // namespace tripod::sim::physics
