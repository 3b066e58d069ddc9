// Bodies and colliders, as a scene script describes them.
#include <algorithm>

#include "script/meshes.hpp"
#include "script/physics.hpp"
#include "script/stage.hpp"

namespace tripod::script {
namespace {

using scene::BodyKind;
using Kind = scene::ColliderShape::Kind;
using Origin = scene::ColliderShape::Source;

constexpr auto body_kinds = std::to_array<std::string_view>({"static", "dynamic", "kinematic", "sensor"});
constexpr auto shape_kinds =
    std::to_array<std::string_view>({"box", "sphere", "capsule", "convex", "mesh", "cylinder"});

/// About what the simulation holds for a body.
constexpr std::size_t body_bytes = 4096;

/// A slippery or a bouncy surface is so against any other.
Fields surface_fields(scene::PhysicsMaterial& material) {
  const auto set_friction = [&](Value value) {
    material.static_friction = material.dynamic_friction = value.number(0, 100);
    material.friction_combine = scene::Combine::minimum;
  };
  const auto set_restitution = [&](Value value) {
    material.restitution = value.number(0, 1);
    material.restitution_combine = scene::Combine::maximum;
  };
  return {{"friction", set_friction}, {"restitution", set_restitution}};
}

/// Refuses a field that the kind of body or of shape would ignore.
void allow_only_if(bool allowed, const Value& table, std::initializer_list<std::string_view> names,
                   std::string_view who) {
  for (const std::string_view name : names)
    if (!allowed && !table[name].is_nil()) fail("{}: only {} takes this", name, who);
}

/// The simple shapes that are exactly a collider.
std::map<const scene::Geometry*, Kind> exact_shapes(const Stage& stage) {
  std::map<const scene::Geometry*, Kind> kinds;
  for (const auto& [key, geometry] : stage.shapes) {
    const auto* name = std::ranges::find(shape_kinds, key.first.substr(key.first.find('.') + 1));
    if (name != shape_kinds.end()) kinds[geometry.get()] = static_cast<Kind>(name - shape_kinds.begin());
  }
  return kinds;
}

/// For each node, whether the nearest body at or above it is dynamic.
std::vector<bool> find_dynamic(const scene::Scene& scene) {
  std::vector<bool> has_body(scene.nodes.size()), dynamic(scene.nodes.size());
  for (const scene::Body& body : scene.physics->bodies) {
    has_body[body.node] = true;
    dynamic[body.node] = body.kind == BodyKind::dynamic;
  }
  for (const int node : scene.order)
    if (const int parent = scene.nodes[node].parent; parent >= 0 && !has_body[node]) dynamic[node] = dynamic[parent];
  return dynamic;
}

}  // namespace

void PhysicsBindings::read_body(const Value& value) {
  if (!draft_) draft_ = Draft{};
  Draft& draft = *draft_;
  scene::Body body{.mass = 1};
  std::size_t kind = value.is_table() ? std::size_t(BodyKind::dynamic) : value.choice(body_kinds);
  if (value.is_table()) {
    Fields fields = surface_fields(draft.collider.material);
    fields.insert(fields.end(), {{"kind", [&](Value name) { kind = name.choice(body_kinds); }},
                                 {"mass", [&](Value mass) { body.mass = mass.number(1e-6, 1e9); }},
                                 {"velocity", &body.velocity},
                                 {"angularVelocity", [&](Value spin) { body.spin = glm::radians(spin.vector()); }},
                                 {"gravityFactor", &body.gravity_factor},
                                 {"damping", &body.damping, non_negative}});
    read_fields(value, fields);
    const bool dynamic = body_kinds[kind] == "dynamic", moves = dynamic || body_kinds[kind] == "kinematic";
    allow_only_if(dynamic, value, {"mass", "gravityFactor", "damping"}, "a dynamic body");
    allow_only_if(moves, value, {"velocity", "angularVelocity"}, "a dynamic or kinematic body");
  }
  draft.senses = body_kinds[kind] == "sensor";
  if (draft.senses) return;
  body.kind = static_cast<BodyKind>(kind);
  draft.body = body;
}

void PhysicsBindings::read_collider(const Value& value) {
  if (!draft_) draft_ = Draft{};
  Draft& draft = *draft_;
  scene::ColliderShape& shape = draft.collider.shape;
  draft.has_shape = true;
  if (!value.is_table()) return one_of(shape_kinds, shape.kind)(value);

  scene::Node place;
  const auto set_size = [&](Value size) {
    shape.size = size.extent();
    if (std::min({shape.size->x, shape.size->y, shape.size->z}) <= 0) fail("every side must be above 0");
  };
  const auto set_source = [&](Value node) {
    shape.source = Origin::subtree;
    shape.index = index_of(node, node_kind);
  };
  Fields fields = surface_fields(draft.collider.material);
  fields.insert(fields.end(), {{"shape", one_of(shape_kinds, shape.kind)},
                               {"size", set_size},
                               {"radius", [&](Value radius) { shape.radii = glm::dvec2(radius.positive()); }},
                               {"height", [&](Value height) { shape.height = height.positive(); }},
                               {"from", set_source},
                               {"offset", &place.translation},
                               {"rotation", [&](Value turn) { place.rotation = rotation_from(turn.numbers()); }}});
  read_fields(value, fields);
  require_field(value, "shape");
  const bool tall = shape.kind == Kind::capsule || shape.kind == Kind::cylinder;
  allow_only_if(shape.kind == Kind::box, value, {"size"}, "a box");
  allow_only_if(tall || shape.kind == Kind::sphere, value, {"radius"}, "a sphere, a capsule or a cylinder");
  allow_only_if(tall, value, {"height"}, "a capsule or a cylinder");
  shape.offset = scene::local_transform(place);
}

void PhysicsBindings::add_new_node_fields(Fields& fields) {
  draft_.reset();
  fields.insert(fields.end(), {{"body", [this](Value value) { read_body(value); }},
                               {"collider", [this](Value value) { read_collider(value); }}});
}

void PhysicsBindings::attach(Stage& stage, int node) {
  if (!draft_) return;
  Draft draft = *std::exchange(draft_, std::nullopt);
  stage.state.reserve(body_bytes);
  scene::Physics& physics = scene::edit_physics(stage.scene());
  if (draft.body) physics.bodies.emplace_back(*draft.body).node = node;
  if (!draft.has_shape) shapeless_.push_back(physics.colliders.size());
  draft.collider.node = node;
  draft.collider.sensor = draft.senses ? node : -1;
  draft.collider.optional = !draft.has_shape && !draft.senses;
  physics.colliders.push_back(std::move(draft.collider));
}

void PhysicsBindings::finish(Stage& stage) {
  draft_.reset();
  if (shapeless_.empty()) return;
  scene::Scene& scene = stage.scene();
  const std::map<const scene::Geometry*, Kind> exact = exact_shapes(stage);
  const std::vector<bool> dynamic = find_dynamic(scene);
  for (const std::size_t index : std::exchange(shapeless_, {})) {
    scene::Collider& collider = scene::edit_physics(scene).colliders[index];
    const scene::Node& node = scene.nodes[collider.node];
    collider.shape.kind = dynamic[collider.node] || collider.sensor >= 0 ? Kind::convex : Kind::mesh;
    if (node.mesh < 0 || node.instances || scene.meshes[node.mesh].primitives.size() != 1) continue;
    if (const auto found = exact.find(scene.meshes[node.mesh].primitives[0].geometry.get()); found != exact.end())
      collider.shape = {.kind = found->second, .source = Origin::node};
  }
}

}  // namespace tripod::script
