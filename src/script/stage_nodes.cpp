// Nodes, and the lights that they carry.
#include <algorithm>

#include "script/meshes.hpp"
#include "script/stage.hpp"

namespace tripod::script {
namespace {

using scene::Light;
using scene::Node;

constexpr auto light_kinds = std::to_array<std::string_view>({"directional", "point", "spot"});

Field angle_field(State& state, std::string_view name, float& radians) {
  return {.name = name,
          .place = [&radians](Value value) { radians = static_cast<float>(glm::radians(value.number(0, 90))); },
          .get = [&] { return push(state, glm::degrees(double{radians})); }};
}

void add_light_fields(State& state, Light& light, Fields& fields) {
  fields.insert(fields.end(), {{"color", &light.color},
                               {"intensity", &light.intensity, non_negative},
                               {"range", &light.range, non_negative},
                               angle_field(state, "innerCone", light.inner_cone),
                               angle_field(state, "outerCone", light.outer_cone)});
}

void add_node_fields(State& state, Node& node, Fields& fields) {
  const auto push_rotation = [&] {
    return push_list(state, std::array{node.rotation.x, node.rotation.y, node.rotation.z, node.rotation.w});
  };
  const auto set_rotation = [&](Value value) { node.rotation = rotation_from(value.numbers()); };
  fields.insert(
      fields.end(),
      {{"name", &node.name},
       {"position", &node.translation},
       {"rotation", set_rotation, {}, push_rotation},
       {"direction",
        [&](Value value) { node.rotation = facing(value.vector()); },
        {},
        [&] { return push(state, node.rotation * glm::dvec3(0, 0, -1)); }},
       {"scale", [&](Value value) { node.scale = value.extent(); }, {}, [&] { return push(state, node.scale); }},
       {"visible", &node.visible}});
}

Fields fields_of_node(Stage& stage, int index) {
  scene::Scene& scene = stage.scene();
  Node& node = scene.nodes.at(index);
  scene::split_matrix(node);
  Fields fields;
  add_node_fields(stage.state, node, fields);
  if (scene.physics) stage.physics.add_node_fields(stage, index, fields);
  if (node.light >= 0) add_light_fields(stage.state, scene.lights[node.light], fields);
  if (!node.weights.empty()) {
    fields.push_back({"weights",
                      [&](Value value) { node.weights.assign_range(value.numbers(node.weights.size())); },
                      {},
                      [&] { return push_list(stage.state, std::vector<double>(std::from_range, node.weights)); }});
  }
  return fields;
}

void mark_node_changed(Stage& stage, int index) {
  stage.changes.nodes = true;
  if (stage.scene().nodes[index].light >= 0) stage.changes.lights = true;
}

bool descends_from(const scene::Scene& scene, int index, int ancestor) {
  while (index >= 0 && index != ancestor) index = scene.nodes[index].parent;
  return index == ancestor;
}

/// The first node of that name under `ancestor`, or anywhere if that is -1.
int find_node(Stage& stage, std::string_view name, int ancestor) {
  const scene::Scene& scene = stage.scene();
  // A model's nodes follow the node that holds it, so the search starts there.
  for (std::size_t step = 0; step < scene.nodes.size(); ++step) {
    const int index = static_cast<int>((step + ancestor + 1) % scene.nodes.size());
    stage.state.spend(1);
    if (scene.nodes[index].name == name && descends_from(scene, index, ancestor))
      return push_handle(stage, node_kind, index);
  }
  fail("there is no node named \"{}\"", name);
}

int add_light(Stage& stage, const Value& table) {
  Light light;
  Fields fields{{"kind", one_of(light_kinds, light.kind)}};
  add_light_fields(stage.state, light, fields);
  fields.push_back({"shadows", [&](Value value) {
                      choose_light_shadows(stage, std::to_string(stage.scene().lights.size()), value.boolean());
                    }});
  Node node = read_node(stage, table, std::move(fields));
  if (light.inner_cone >= light.outer_cone) fail("innerCone must be less than outerCone");
  light.name = node.name;
  node.light = static_cast<int>(stage.scene().lights.size());
  stage.scene().lights.push_back(std::move(light));
  return push_new_node(stage, std::move(node));
}

}  // namespace

const HandleKind node_kind{"node", fields_of_node, mark_node_changed};

glm::dquat facing(const glm::dvec3& direction) {
  if (glm::length(direction) == 0) fail("a direction cannot be zero");
  const glm::dvec3 back = -glm::normalize(direction);
  const glm::dvec3 side = glm::cross(glm::dvec3(0, 1, 0), back);
  const glm::dvec3 right = glm::length(side) < 1e-9 ? glm::dvec3(1, 0, 0) : glm::normalize(side);
  return glm::quat_cast(glm::dmat3(right, glm::cross(back, right), back));
}

Node read_node(Stage& stage, const Value& table, Fields fields) {
  stage.scene_to_build();
  Node node;
  add_node_fields(stage.state, node, fields);
  fields.push_back({"parent", [&](Value value) { node.parent = index_of(value, node_kind); }});
  stage.physics.add_new_node_fields(fields);
  read_fields(table, fields);
  return node;
}

int push_new_node(Stage& stage, Node node) {
  stage.state.reserve(sizeof(Node) + node.name.size());
  const int index = scene::add_node(stage.scene_to_build(), std::move(node));
  stage.physics.attach(stage, index);
  return push_handle(stage, node_kind, index);
}

void define_nodes(Stage& stage) {
  const auto find_under = [&](const Arguments& given) {
    return find_node(stage, given[2].text(), index_of(given[1], node_kind));
  };
  auto methods = stage.physics.node_methods(stage);
  methods.emplace_back("find", find_under);
  define_handles(stage, node_kind, std::move(methods));
  stage.physics.define(stage);
  State& state = stage.state;
  state.define("scene.find", [&](const Arguments& given) { return find_node(stage, given[1].text(), -1); });
  state.define("scene.node",
               [&](const Arguments& given) { return push_new_node(stage, read_node(stage, given[1], {})); });
  state.define("scene.light", [&](const Arguments& given) { return add_light(stage, given[1]); });
}

}  // namespace tripod::script
