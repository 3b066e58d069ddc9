#include "sim/physics/world.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "base/error.hpp"
#include "scene/animation.hpp"
#include "sim/physics/character.hpp"
#include "sim/physics/limits.hpp"
#include "sim/physics/mismatch.hpp"

namespace tripod::sim::physics {
namespace {

/// Pairs of a sensor and a body in it.
using Occupants = std::set<std::pair<int, int>>;

void let_animations_lead(scene::Physics& physics, const scene::Scene& scene, std::span<const int> animations) {
  std::set<int> animated;
  for (const int index : animations) {
    for (const scene::Channel& channel : scene.animations[index]->channels)
      if (channel.target.is_transform()) animated.insert(channel.target.index);
  }
  for (scene::Body& body : physics.bodies) {
    if (body.kind != scene::BodyKind::fixed && animated.contains(body.node))
      body = {.node = body.node, .kind = scene::BodyKind::kinematic};
  }
}

/// A skinned mesh is not where its node is, so it gets none.
void collide_with_meshes(scene::Physics& physics, const scene::Scene& scene) {
  std::vector<bool> taken(scene.nodes.size());
  for (const scene::Body& body : physics.bodies) taken[body.node] = true;
  for (const scene::Collider& collider : physics.colliders) taken[collider.node] = true;
  const scene::Placement placement = scene::place_nodes(scene);
  for (const int index : scene.order) {
    const scene::Node& node = scene.nodes[index];
    if (node.parent >= 0 && taken[node.parent]) taken[index] = true;
    if (taken[index] || node.mesh < 0 || node.skin >= 0 || !placement.visible[index]) continue;
    using Shape = scene::ColliderShape;
    physics.colliders.push_back(
        {.node = index, .shape = {.kind = Shape::Kind::mesh, .source = Shape::Source::node}, .optional = true});
  }
}

scene::Physics physics_of(const scene::Scene& scene, std::span<const int> animations, bool all_meshes) {
  scene::Physics physics = scene.physics ? *scene.physics : scene::Physics();
  let_animations_lead(physics, scene, animations);
  if (all_meshes) collide_with_meshes(physics, scene);
  return physics;
}

int steps_in(double needed) {
  if (!(needed <= limits::physics_steps)) {
    fail("a frame would take more than the limit of {} steps of physics; use a smaller --fixed-step",
         limits::physics_steps);
  }
  return static_cast<int>(std::ceil(needed * (1 - 1e-9)));
}

std::shared_ptr<const scene::Scene> draw(const Rig& rig, std::size_t nodes, bool sensors) {
  const auto drawn = std::make_shared<scene::Scene>();
  drawn->nodes.resize(nodes);
  drawn->materials.resize(4, {.double_sided = true});
  for (const Actor& actor : rig.actors()) {
    if ((actor.family == Family::sensor) != sensors) continue;
    actor.each_held([&](const Piece& piece, const btTransform& at) {
      if (piece.placed.shape->surface()->indices.empty()) return;
      drawn->nodes[piece.collider->node] = {.matrix = to_glm(at), .mesh = static_cast<int>(drawn->meshes.size())};
      drawn->meshes.push_back({.primitives = {{piece.placed.shape->surface(), static_cast<int>(actor.family)}}});
      drawn->order.push_back(piece.collider->node);
    });
  }
  return drawn->order.empty() ? nullptr : drawn;
}

}  // namespace

struct World::State {
  Rig rig;
  std::size_t nodes;
  std::vector<Actor*> sensors;
  std::optional<Character> character;
  Occupants bodies_inside, walker_inside;
  std::vector<SensorEvent> events;
  WorldCounts counts;
  /// Of the solid colliders and of the sensors, each with the rig's revision.
  std::array<std::optional<std::pair<std::uint64_t, std::shared_ptr<const scene::Scene>>>, 2> drawings;

  Actor& body_at(int node) const {
    if (!rig.carrier_of(node)) fail("the node has no dynamic or kinematic body");
    return *rig.carrier_of(node);
  }

  btRigidBody& to_push(int node) const {
    Actor& actor = body_at(node);
    if (actor.family != Family::dynamic) fail("only a dynamic body takes an impulse; set a kinematic one's velocity");
    actor.rigid.activate();
    return actor.rigid;
  }

  void note_changes(Occupants& before, Occupants now) {
    const std::size_t known = events.size();
    for (const auto& pair : before)
      if (!now.contains(pair)) events.push_back({pair.first, pair.second, false});
    for (const auto& pair : now)
      if (!before.contains(pair)) events.push_back({pair.first, pair.second, true});
    counts.sensor_events += events.size() - known;
    before = std::move(now);
  }

  void sense_bodies() {
    Occupants now;
    for (Actor* sensor : sensors) {
      const auto is_visitor = [&](const Actor& other) {
        return other.moves() && &other != rig.carrier_of(sensor->node) && other.may_meet(*sensor);
      };
      for (const Touch& touch : rig.dynamics().touches(sensor->rigid, is_visitor))
        now.emplace(sensor->pieces.front().collider->sensor, touch.actor->node);
    }
    note_changes(bodies_inside, std::move(now));
  }

  void sense_walker() {
    Occupants now;
    for (Actor* sensor : sensors) {
      if (rig.dynamics().overlap(character->outline(), sensor->rigid))
        now.emplace(sensor->pieces.front().collider->sensor, the_walker);
    }
    note_changes(walker_inside, std::move(now));
  }
};

World::World(const scene::Scene& posed, std::span<const int> animations, bool all_meshes)
    : state_(new State{{posed, physics_of(posed, animations, all_meshes)}, posed.nodes.size()}) {
  for (Actor& actor : state_->rig.actors()) {
    if (actor.family == Family::sensor) state_->sensors.push_back(&actor);
    state_->counts.bodies += actor.moves();
    state_->counts.colliders += actor.pieces.size();
  }
}

World::~World() = default;

bool World::step(scene::Scene& posed, double seconds) {
  Rig& rig = state_->rig;
  state_->events.clear();
  rig.follow_nodes(posed, seconds);
  const int steps = rig.has_bodies() ? steps_in(seconds * rig.physics().rate) : 0;
  for (int step = 0; step < steps; ++step) {
    if (step > 0 && !state_->sensors.empty()) {
      rig.dynamics().updateAabbs();
      state_->sense_bodies();
    }
    state_->counts.contacts += rig.dynamics().advance(seconds / steps);
  }
  state_->counts.steps += steps;
  const bool moved = rig.move_nodes(posed);
  state_->sense_bodies();
  return moved;
}

Stride World::walk(const glm::dvec3& start, const glm::dvec3& move, double seconds) {
  const scene::Physics& physics = state_->rig.physics();
  if (!state_->character) {
    state_->character.emplace(state_->rig.dynamics(), physics, start);
    state_->sense_walker();
  }
  Character& character = *state_->character;
  const int steps = steps_in(std::max(seconds * physics.rate, glm::length(move) * 8 / physics.walker.radius));
  glm::dvec3 moved(0);
  for (int step = 0; step < steps; ++step) {
    moved += character.advance(move / double(steps), seconds / steps);
    state_->sense_walker();
  }
  return {character.eye(), glm::length(moved), character.obstacle(), character.is_falling()};
}

Velocities World::velocities(int node) const {
  const btRigidBody& rigid = state_->body_at(node).rigid;
  return {to_glm(rigid.getLinearVelocity()), to_glm(rigid.getAngularVelocity())};
}

void World::set_velocities(int node, const Velocities& velocities) {
  state_->rig.set_velocities(state_->body_at(node), velocities.linear, velocities.angular);
}

void World::apply_impulse(int node, const glm::dvec3& impulse, const std::optional<glm::dvec3>& at) {
  btRigidBody& rigid = state_->to_push(node);
  rigid.applyImpulse(to_bullet(impulse), at ? to_bullet(*at) - rigid.getCenterOfMassPosition() : btVector3(0, 0, 0));
}

void World::apply_angular_impulse(int node, const glm::dvec3& impulse) {
  state_->to_push(node).applyTorqueImpulse(to_bullet(impulse));
}

const std::vector<SensorEvent>& World::events() const { return state_->events; }

std::vector<int> World::inside(int sensor) const {
  const auto named = [](const Actor* each) { return each->pieces.front().collider->sensor; };
  if (!std::ranges::contains(state_->sensors, sensor, named)) fail("the node is not a sensor");
  std::vector<int> bodies;
  for (const Occupants* occupants : {&state_->bodies_inside, &state_->walker_inside}) {
    for (auto pair = occupants->lower_bound({sensor, the_walker}); pair != occupants->end() && pair->first == sensor;
         ++pair)
      bodies.push_back(pair->second);
  }
  return bodies;
}

std::shared_ptr<const scene::Scene> World::drawing(bool sensors) {
  auto& kept = state_->drawings[sensors ? 1 : 0];
  if (!kept || kept->first != state_->rig.revision())
    kept.emplace(state_->rig.revision(), draw(state_->rig, state_->nodes, sensors));
  return kept->second;
}

std::vector<BodyReport> World::bodies(const scene::Scene& posed) const {
  using Triple = std::array<double, 3>;
  std::vector<BodyReport> bodies;
  for (const Actor& actor : state_->rig.actors()) {
    if (!actor.moves()) continue;
    const btQuaternion turn = actor.frame().getRotation();
    bodies.push_back({.node = static_cast<std::uint32_t>(actor.node),
                      .name = posed.nodes[actor.node].name,
                      .position = std::bit_cast<Triple>(to_glm(actor.frame().getOrigin())),
                      .rotation = {turn.x(), turn.y(), turn.z(), turn.w()},
                      .velocity = std::bit_cast<Triple>(to_glm(actor.rigid.getLinearVelocity())),
                      .asleep = !actor.rigid.isActive()});
  }
  return bodies;
}

std::vector<ColliderMismatch> World::mismatches(const scene::Scene& posed) const {
  return find_mismatches(state_->rig, posed);
}

const WorldCounts& World::counts() const { return state_->counts; }

}  // namespace tripod::sim::physics
