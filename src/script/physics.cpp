// The running simulation, as scripts see it.
#include "script/physics.hpp"

#include <lua.hpp>

#include "script/meshes.hpp"
#include "script/stage.hpp"
#include "sim/physics/world.hpp"

namespace tripod::script {
namespace {

using sim::physics::SensorEvent;
using sim::physics::Velocities;

int push_body(Stage& stage, int body) {
  return body == sim::physics::the_walker ? push(stage.state, "walker") : push_handle(stage, node_kind, body);
}

int push_events(Stage& stage, std::span<const SensorEvent> events) {
  Table list(stage.state);
  for (const auto& [sensor, body, entered] : events) {
    Table event(stage.state);
    event.set("kind", entered ? "enter" : "leave");
    push_handle(stage, node_kind, sensor);
    event.take("sensor");
    push_body(stage, body);
    event.take("body");
    list.take_item();
  }
  return 1;
}

void read_physique(const Value& table, scene::Physique& walker) {
  constexpr Range length{0.001, 1000};
  read_fields(table, {{"radius", &walker.radius, length},
                      {"height", &walker.height, length},
                      {"eye", &walker.eye, length},
                      {"step", &walker.step, length},
                      {"slope", &walker.slope, {0, 85}}});
  if (walker.height < walker.step + 2 * walker.radius)
    fail("the height, {}, must be at least the step plus twice the radius", walker.height);
}

void choose_physics(Stage& stage, const Value& table) {
  scene::Physics& physics = scene::edit_physics(stage.scene_to_build());
  read_fields(table, {{"gravity", &physics.gravity},
                      {"rate", &physics.rate, {1, 10'000}},
                      {"walker", [&](Value value) { read_physique(value, physics.walker); }}});
}

}  // namespace

sim::physics::World& PhysicsBindings::running() const {
  if (!world) fail("the scene has no physics, or is still loading: do this in update(), or give the body a velocity");
  return *world;
}

void PhysicsBindings::define(Stage& stage) {
  State& state = stage.state;
  state.define("scene.physics", [&](const Arguments& given) {
    choose_physics(stage, given[1]);
    return 0;
  });
  state.define("physics.events", [&](const Arguments& /*given*/) {
    return push_events(stage, world ? std::span(world->events()) : std::span<const SensorEvent>());
  });
  for (const bool sensors : {false, true}) {
    state.define(sensors ? "physics.sensors" : "physics.colliders", [&, sensors](const Arguments& /*given*/) {
      drew_colliders = true;
      if (const Shapes shapes = world ? world->drawing(sensors) : nullptr) return push_mesh(state, shapes);
      lua_pushnil(state.lua());
      return 1;
    });
  }
}

std::vector<std::pair<std::string_view, Native>> PhysicsBindings::node_methods(Stage& stage) {
  const auto apply_impulse = [this](const Arguments& given) {
    const std::optional<glm::dvec3> at = given[3].is_nil() ? std::nullopt : std::optional(given[3].vector());
    running().apply_impulse(index_of(given[1], node_kind), given[2].vector(), at);
    return 0;
  };
  const auto apply_angular_impulse = [this](const Arguments& given) {
    running().apply_angular_impulse(index_of(given[1], node_kind), given[2].vector());
    return 0;
  };
  const auto inside = [this, &stage](const Arguments& given) {
    const std::vector<int> bodies = running().inside(index_of(given[1], node_kind));
    Table list(stage.state);
    for (const int body : bodies) {
      push_body(stage, body);
      list.take_item();
    }
    return 1;
  };
  return {{"applyImpulse", apply_impulse}, {"applyAngularImpulse", apply_angular_impulse}, {"inside", inside}};
}

void PhysicsBindings::add_node_fields(Stage& stage, int node, Fields& fields) {
  const auto add = [&](std::string_view name, glm::dvec3 Velocities::* member, double unit_size) {
    const auto set = [=, this](Value value) {
      Velocities velocities = running().velocities(node);
      velocities.*member = value.vector() * unit_size;
      world->set_velocities(node, velocities);
    };
    const auto get = [=, this, &stage] { return push(stage.state, running().velocities(node).*member / unit_size); };
    fields.push_back({name, set, {}, get});
  };
  add("velocity", &Velocities::linear, 1);
  add("angularVelocity", &Velocities::angular, glm::radians(1.0));
}

}  // namespace tripod::script
