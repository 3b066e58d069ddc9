// What a node can carry besides a mesh.
#include <glm/gtc/type_ptr.hpp>

#include "scene/gltf/properties.hpp"
#include "scene/gltf/sections.hpp"

namespace tripod::scene::gltf {
namespace {

Light::Kind read_light_kind(Json json) {
  if (json.text() == "directional") return Light::Kind::directional;
  if (json.text() == "point") return Light::Kind::point;
  if (json.text() == "spot") return Light::Kind::spot;
  json.refuse(R"(must be "directional", "point" or "spot")");
}

std::vector<glm::dmat4> read_inverse_bind(Json reference, std::size_t joints, const Accessors& accessors) {
  std::vector<glm::dmat4> matrices(joints, glm::dmat4(1));
  if (!reference) return matrices;
  const std::vector<float> values = accessors.at(reference).expect_width(16, 16, "a matrix").read_finite();
  if (values.size() < joints * 16) reference.refuse("has {} matrices for {} joints", values.size() / 16, joints);
  for (std::size_t joint = 0; joint < joints; ++joint) matrices[joint] = glm::make_mat4(&values[joint * 16]);
  return matrices;
}

}  // namespace

void read_cameras(const Source& source, Scene& scene) {
  for (const Json json : source.root["cameras"].items()) {
    const std::string_view type = json["type"].text();
    if (type != "perspective" && type != "orthographic")
      json["type"].refuse(R"(must be "perspective" or "orthographic")");
    if (!json[type]) json[type].refuse("is missing");
    Camera camera{.name = name_of(json), .orthographic = type == "orthographic"};
    read_properties(json, camera_properties(), camera, source.notes);
    scene.cameras.push_back(std::move(camera));
  }
}

void read_lights(const Source& source, Scene& scene) {
  for (const Json json : source.root.extension("KHR_lights_punctual")["lights"].items()) {
    Light light{.name = name_of(json), .kind = read_light_kind(json["type"])};
    read_properties(json, light_properties(), light, source.notes);
    scene.lights.push_back(std::move(light));
  }
}

void read_skins(const Source& source, Scene& scene) {
  const std::vector<Json> list = source.root["skins"].items();
  const std::size_t node_count = list.empty() ? 0 : source.root["nodes"].items().size();
  for (const Json json : list) {
    Skin skin;
    for (const Json joint : json["joints"].items()) skin.joints.push_back(joint.index(node_count, "nodes"));
    if (skin.joints.empty()) json["joints"].refuse("must list at least one node");
    skin.inverse_bind = read_inverse_bind(json["inverseBindMatrices"], skin.joints.size(), source.accessors);
    scene.skins.push_back(std::move(skin));
  }
}

}  // namespace tripod::scene::gltf
