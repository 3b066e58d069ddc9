#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "base/limits.hpp"
#include "scene/gltf/sections.hpp"

namespace tripod::scene::gltf {
namespace {

// What nodes need to know of a mesh, worked out once however many use it.
struct MeshNeeds {
  std::vector<float> weights;
  std::size_t joints = 0;
};

// Weights that are left out stay as they are.
void read_weights(Json json, std::span<float> weights) {
  const std::vector<Json> given = json.items();
  for (std::size_t i = 0; i < std::min(given.size(), weights.size()); ++i) given[i].read(weights.subspan(i, 1));
}

std::vector<MeshNeeds> survey_meshes(Json root, const Scene& scene) {
  const std::vector<Json> list = root["meshes"].items();
  std::vector<MeshNeeds> needs(list.size());
  std::map<const Geometry*, std::size_t> joints_of;
  for (std::size_t mesh = 0; mesh < list.size(); ++mesh) {
    for (const Primitive& primitive : scene.meshes[mesh].primitives) {
      const Geometry& geometry = *primitive.geometry;
      needs[mesh].weights.resize(std::max(needs[mesh].weights.size(), geometry.morph_targets.size()));
      if (geometry.influences.empty()) continue;
      std::size_t& joints = joints_of[&geometry];
      if (joints == 0) joints = std::size_t{std::ranges::max(geometry.influences, {}, &Influence::joint).joint} + 1;
      needs[mesh].joints = std::max(needs[mesh].joints, joints);
    }
    read_weights(list[mesh]["weights"], needs[mesh].weights);
  }
  return needs;
}

void read_transform(Json json, Node& node) {
  if (const Json matrix = json["matrix"]) {
    glm::dmat4 values;
    matrix.read(std::span(glm::value_ptr(values), 16));
    // Exporters write an identity matrix beside the real translation, rotation and scale.
    if (values != glm::dmat4(1)) node.matrix = values;
  }
  std::array<double, 4> xyzw{0, 0, 0, 1};
  json["rotation"].read(std::span<double>(xyzw));
  node.rotation = unit_quaternion(xyzw);
  json["translation"].read(std::span(glm::value_ptr(node.translation), 3));
  json["scale"].read(std::span(glm::value_ptr(node.scale), 3));
}

std::shared_ptr<const std::vector<glm::dmat4>> read_instances(Json attributes, const Accessors& accessors) {
  const auto members = attributes.members();
  if (members.empty()) return nullptr;
  const std::size_t count = accessors.at(members.front().second).count;
  accessors.allowance().spend(count * sizeof(glm::dmat4), attributes);
  const auto read = [&](std::string_view name, std::size_t width) {
    if (!attributes[name]) return std::vector<float>();
    const Accessor accessor = accessors.at(attributes[name]).expect_width(width, width, name);
    if (accessor.count != count) attributes[name].refuse("has {} elements for {} instances", accessor.count, count);
    return accessor.read_finite();
  };
  const std::vector<float> t = read("TRANSLATION", 3);
  const std::vector<float> r = read("ROTATION", 4);
  const std::vector<float> s = read("SCALE", 3);

  std::vector<glm::dmat4> instances(count);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::dvec4 xyzw = r.empty() ? glm::vec4(0, 0, 0, 1) : glm::make_vec4(&r[i * 4]);
    instances[i] = compose(t.empty() ? glm::vec3(0) : glm::make_vec3(&t[i * 3]),
                           unit_quaternion(std::span<const double, 4>(glm::value_ptr(xyzw), 4)),
                           s.empty() ? glm::vec3(1) : glm::make_vec3(&s[i * 3]));
  }
  return std::make_shared<const std::vector<glm::dmat4>>(std::move(instances));
}

void read_deformation(Json json, const MeshNeeds& needs, const Source& source, const Scene& scene, Node& node) {
  source.accessors.allowance().spend(needs.weights.size() * sizeof(float), json);
  node.weights = needs.weights;
  read_weights(json["weights"], node.weights);
  node.skin = json["skin"].index_or_none(scene.skins.size(), "skins");
  if (node.skin < 0) return;
  if (needs.joints == 0) {
    source.notes.add({"unused_skins", json["skin"], "the mesh has no joints and weights, so the skin is ignored"});
    node.skin = -1;
  } else if (const std::size_t joints = scene.skins[node.skin].joints.size(); needs.joints > joints) {
    json["skin"].refuse("meshes[{}] uses joint {}, which is out of range: the number of joints is {}", node.mesh,
                        needs.joints - 1, joints);
  }
}

Node read_node(Json json, std::span<const MeshNeeds> needs, const Source& source, const Scene& scene) {
  const Json extensions = json["extensions"];
  Node node{.name = name_of(json),
            .visible = extensions["KHR_node_visibility"]["visible"].boolean_or(true),
            .mesh = json["mesh"].index_or_none(scene.meshes.size(), "meshes"),
            .camera = json["camera"].index_or_none(scene.cameras.size(), "cameras"),
            .light = extensions["KHR_lights_punctual"]["light"].index_or_none(scene.lights.size(), "lights")};
  read_transform(json, node);
  if (node.mesh < 0) return node;
  read_deformation(json, needs[node.mesh], source, scene, node);
  if (const Json instancing = extensions["EXT_mesh_gpu_instancing"]; instancing && node.skin >= 0) {
    source.notes.add({"ignored_instances", instancing, "a skinned mesh is placed by its joints, and is drawn once"});
  } else {
    node.instances = read_instances(instancing["attributes"], source.accessors);
  }
  return node;
}

}  // namespace

void read_nodes(const Source& source, Scene& scene) {
  const std::vector<Json> list = source.root["nodes"].items();
  if (list.size() > limits::nodes)
    source.root["nodes"].refuse("{} are past the limit of {}", list.size(), limits::nodes);
  const std::vector<MeshNeeds> needs = survey_meshes(source.root, scene);
  scene.nodes.reserve(list.size());
  for (const Json json : list) scene.nodes.push_back(read_node(json, needs, source, scene));
}

}  // namespace tripod::scene::gltf
