#include "sim/physics/character.hpp"

#include <algorithm>

#include "base/portable_math.hpp"

namespace tripod::sim::physics {
namespace {

constexpr glm::dvec3 up(0, 1, 0);
constexpr double terminal_speed = 50;
constexpr double pushing_force = 400;  ///< Newtons.
constexpr double eye_speed = 3;        ///< Metres a second, over a step.
constexpr double slack = 1e-4;         ///< Overlaps and rises under this do not count.

glm::dvec3 level(const glm::dvec3& v) { return {v.x, 0, v.z}; }

void put(btCollisionObject& object, const glm::dvec3& center) {
  object.setWorldTransform(btTransform(btMatrix3x3::getIdentity(), to_bullet(center)));
}

/// Leans on a dynamic body, to bring it up to the walker's own speed.
void shove(const Touch& touch, const glm::dvec3& move, double seconds) {
  if (touch.actor->family != Family::dynamic || glm::length(level(touch.normal)) == 0 || seconds == 0) return;
  auto& rigid = const_cast<btRigidBody&>(touch.actor->rigid);
  const glm::dvec3 along = -glm::normalize(level(touch.normal));
  const double lacking = glm::dot(move / seconds - to_glm(rigid.getLinearVelocity()), along);
  if (lacking <= 0 || glm::dot(move, along) <= 0) return;
  rigid.activate();
  rigid.applyCentralImpulse(to_bullet(along * std::min(lacking * rigid.getMass(), pushing_force * seconds)));
}

}  // namespace

Character::Character(Dynamics& dynamics, const scene::Physics& physics, const glm::dvec3& eye)
    : dynamics_(dynamics),
      build_(physics.walker),
      gravity_(std::max(-physics.gravity.y, 0.0)),
      firm_normal_(portable::cos(glm::radians(build_.slope)) - 1e-6),
      trunk_shape_(build_.radius, build_.height - build_.step - 2 * build_.radius),
      outline_shape_(build_.radius, build_.height - 2 * build_.radius),
      feet_(eye - up * build_.eye) {
  trunk_.setCollisionShape(&trunk_shape_);
  outline_.setCollisionShape(&outline_shape_);
  stand_on(dynamics.cast(eye, feet_ - up * slack), 0);
}

btCollisionObject& Character::outline() {
  put(outline_, feet_ + up * (build_.height / 2));
  return outline_;
}

std::optional<Touch> Character::deepest_touch() {
  put(trunk_, feet_ + up * ((build_.height + build_.step) / 2));
  const std::vector<Touch> all = dynamics_.touches(trunk_);
  if (all.empty()) return std::nullopt;
  const Touch deepest = std::ranges::max(all, {}, &Touch::depth);
  return deepest.depth > slack ? std::optional(deepest) : std::nullopt;
}

/// On the ground it gives way only on the level, which is what makes it slide along a wall and not up it.
void Character::push_out(const glm::dvec3& move, double seconds) {
  for (int round = 0; round < 4; ++round) {
    const std::optional<Touch> touch = deepest_touch();
    if (!touch) return;
    obstacle_ = touch->actor->node;
    if (round == 0) shove(*touch, move, seconds);
    const glm::dvec3 way = ground_ ? level(touch->normal) : touch->normal;
    const double share = glm::length(way);
    if (share < 0.1) return;
    feet_ += way / share * std::min(touch->depth / share, build_.radius / 2);
    if (!ground_ && touch->normal.y >= firm_normal_) fall_speed_ = 0;
  }
}

/// Under the middle of the feet; or, over a crack or an edge, the highest firm ground under their rim.
std::optional<Hit> Character::find_ground(double above, double below) const {
  const auto under = [&](double x, double z) {
    const glm::dvec3 foot = feet_ + glm::dvec3(x, 0, z) * (build_.radius / 2);
    return dynamics_.cast(foot + up * (above + slack), foot - up * (below + slack));
  };
  std::optional<Hit> ground = under(0, 0);
  if (ground) return ground;
  for (const std::optional<Hit>& hit : {under(0.7, 0.7), under(0.7, -0.7), under(-0.7, 0.7), under(-0.7, -0.7)})
    if (hit && is_firm(*hit) && (!ground || hit->position.y > ground->position.y)) ground = hit;
  return ground;
}

/// Steep ground is no worse than a ledge until it has risen a step's height, so that a bevel or a pebble stops nobody.
bool Character::is_out_of_reach(const Hit& ground, double from) const {
  if (ground.position.y <= from + 1e-9 || (is_firm(ground) && (!ground_ || is_firm(*ground_)))) return false;
  return firm_height_ ? ground.position.y > *firm_height_ + build_.step : !is_firm(ground);
}

std::optional<Hit> Character::try_move(const glm::dvec3& from, const glm::dvec3& move, double seconds) {
  const double drop = std::min(fall_speed_ * seconds, build_.radius);
  feet_ = from + move - up * drop;
  push_out(move, seconds);
  return find_ground(build_.step + drop, ground_ ? build_.step : 0);
}

void Character::stand_on(const std::optional<Hit>& ground, double seconds) {
  ground_ = ground;
  if (ground) {
    feet_.y = ground->position.y;
    fall_speed_ = 0;
    if (is_firm(*ground)) firm_height_ = feet_.y;
  }
  if (!ground || feet_.y < firm_height_.value_or(feet_.y) - build_.step) firm_height_.reset();
  if (firm_height_) {
    slide_ = {};
  } else if (ground) {
    slide_ += level(ground->normal) * (ground->normal.y * gravity_ * seconds);
    if (glm::length(slide_) > terminal_speed / 4) slide_ *= terminal_speed / 4 / glm::length(slide_);
  }
}

/// A slope is followed exactly; only what is steeper than any slope is spread over time.
void Character::ease_eye(const glm::dvec3& moved, double seconds) {
  const double tangent = std::sqrt(1 - firm_normal_ * firm_normal_) / firm_normal_;
  if (std::abs(moved.y) > std::max(glm::length(level(moved)) * tangent, build_.step / 10)) eye_lag_ -= moved.y;
  eye_lag_ = std::copysign(std::clamp(std::abs(eye_lag_) - eye_speed * seconds, 0.0, build_.step), eye_lag_);
}

glm::dvec3 Character::advance(const glm::dvec3& move, double seconds) {
  if (ground_ && ground_->actor->moves()) {
    const btRigidBody& rigid = ground_->actor->rigid;
    feet_ += level(to_glm(rigid.getVelocityInLocalPoint(to_bullet(feet_) - rigid.getCenterOfMassPosition()))) * seconds;
  }
  if (!ground_) fall_speed_ = std::min(fall_speed_ + gravity_ * seconds, terminal_speed);
  const glm::dvec3 start = feet_;
  glm::dvec3 wish = move + slide_ * seconds;
  std::optional<Hit> ground = try_move(start, wish, seconds);
  if (ground && is_out_of_reach(*ground, start.y)) {
    obstacle_ = ground->actor->node;
    const glm::dvec3 downhill = level(ground->normal);
    if (glm::length(downhill) > 0)
      wish =
          move - downhill * (std::min(glm::dot(move, downhill), 0.0) / glm::dot(downhill, downhill)) + slide_ * seconds;
    ground = try_move(start, wish, seconds);
    if (ground && is_out_of_reach(*ground, start.y)) ground = try_move(start, {}, seconds);
  }

  // A gap that is too narrow or too low leaves it deeper in than it was, and then it stays where it was.
  if (ground) feet_.y = ground->position.y;
  const std::optional<Touch> left = deepest_touch();
  if (left && ground_ && left->depth > std::max(overlap_, build_.radius / 50) && wish != glm::dvec3(0)) {
    obstacle_ = left->actor->node;
    ground = try_move(start, {}, seconds);
  } else {
    overlap_ = left ? left->depth : 0;
  }

  const bool walked = ground_ && ground;
  stand_on(ground, seconds);
  ease_eye(walked ? feet_ - start : glm::dvec3(0), seconds);
  return level(feet_ - start);
}

}  // namespace tripod::sim::physics
