#include "scene/gltf/targets.hpp"

#include <algorithm>
#include <charconv>
#include <glm/gtc/type_ptr.hpp>

#include "scene/gltf/properties.hpp"

namespace tripod::scene::gltf {
namespace {

using Values = std::span<const double>;

// If `path` starts with `prefix` and an index below `count`, returns the index and removes both, and a '/' after them.
std::optional<int> take_index(std::string_view& path, std::string_view prefix, std::size_t count) {
  if (!path.starts_with(prefix)) return std::nullopt;
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(path.data() + prefix.size(), path.data() + path.size(), index);
  const std::string_view rest = path.substr(end - path.data());
  if (error != std::errc() || index >= count || !(rest.empty() || rest.starts_with('/'))) return std::nullopt;
  path = rest.substr(rest.empty() ? 0 : 1);
  return static_cast<int>(index);
}

// `locate` finds the object in any copy of the scene.
template <class Object, class Locate>
std::optional<Target> property_target(std::span<const Property<Object>> properties, std::string_view path,
                                      Target::Kind kind, int index, Locate locate) {
  const auto found = std::ranges::find(properties, path, &Property<Object>::path);
  if (found == properties.end()) return std::nullopt;
  Object example;
  return Target{kind, index, found->field(example).size(), [property = &*found, locate](Scene& scene, Values values) {
                  std::ranges::transform(values, property->field(locate(scene)).begin(), [&](double value) {
                    return static_cast<float>(std::clamp<double>(value, property->range.low, property->range.high));
                  });
                }};
}

// These factors share the fields of metallic-roughness, so a material answers only to those of its own model.
std::optional<Target> specular_glossiness_target(int index, std::string_view name) {
  const auto factor = [index](std::size_t width, auto store) {
    return Target{Target::Kind::material, index, width, [index, store](Scene& scene, Values values) {
                    glm::vec4 value(0);
                    std::ranges::copy(values, glm::value_ptr(value));
                    store(scene.materials[index], glm::clamp(value, 0.0F, 1.0F));
                  }};
  };
  if (name == "diffuseFactor") return factor(4, [](Material& m, glm::vec4 value) { m.base_color = value; });
  if (name == "specularFactor") return factor(3, [](Material& m, glm::vec4 value) { m.specular_color = value; });
  if (name == "glossinessFactor") return factor(1, [](Material& m, glm::vec4 value) { m.roughness = 1 - value.x; });
  return std::nullopt;
}

std::optional<Target> material_target(const Material& material, int index, std::string_view path) {
  constexpr std::string_view glossy = "extensions/KHR_materials_pbrSpecularGlossiness/";
  if (path.starts_with(material.specular_glossiness ? "pbrMetallicRoughness/" : glossy)) return std::nullopt;
  if (path.starts_with(glossy) && path.ends_with("Factor"))
    return specular_glossiness_target(index, path.substr(glossy.size()));
  for (const auto& [texture_path, slot] : material_textures()) {
    if (!path.starts_with(std::string(texture_path) + "/extensions/")) continue;
    return property_target(texture_properties(), path.substr(texture_path.size() + 1), Target::Kind::material, index,
                           [index, slot](Scene& scene) -> Texture& { return scene.materials[index].texture(slot); });
  }
  return property_target(material_properties(), path, Target::Kind::material, index,
                         [index](Scene& scene) -> Material& { return scene.materials[index]; });
}

Target weights_target(int node, std::size_t first, std::size_t count) {
  return {Target::Kind::weights, node, count, [node, first](Scene& scene, Values values) {
            std::ranges::copy(values, scene.nodes[node].weights.data() + first);
          }};
}

Target vector_target(Target::Kind kind, int node, glm::dvec3 Node::* member) {
  return {kind, node, 3,
          [node, member](Scene& scene, Values values) { scene.nodes[node].*member = glm::make_vec3(values.data()); }};
}

}  // namespace

std::optional<Target> node_target(const Scene& scene, int node, std::string_view path) {
  if (path == "translation") return vector_target(Target::Kind::translation, node, &Node::translation);
  if (path == "scale") return vector_target(Target::Kind::scale, node, &Node::scale);
  if (path == "rotation") {
    return Target{Target::Kind::rotation, node, 4, [node](Scene& posed, Values values) {
                    posed.nodes[node].rotation = unit_quaternion(values.first<4>());
                  }};
  }
  if (path == "extensions/KHR_node_visibility/visible") {
    return Target{Target::Kind::visibility, node, 1,
                  [node](Scene& posed, Values values) { posed.nodes[node].visible = values[0] != 0; }};
  }
  const std::size_t weights = scene.nodes[node].weights.size();
  if (path == "weights" && weights > 0) return weights_target(node, 0, weights);
  if (const auto one = take_index(path, "weights/", weights); one && path.empty()) return weights_target(node, *one, 1);
  return std::nullopt;
}

std::optional<Target> pointer_target(const Scene& scene, std::string_view pointer) {
  if (const auto node = take_index(pointer, "/nodes/", scene.nodes.size())) return node_target(scene, *node, pointer);
  if (const auto index = take_index(pointer, "/materials/", scene.materials.size())) {
    return material_target(scene.materials[*index], *index, pointer);
  }
  if (const auto index = take_index(pointer, "/cameras/", scene.cameras.size())) {
    return property_target(camera_properties(), pointer, Target::Kind::camera, *index,
                           [index](Scene& posed) -> Camera& { return posed.cameras[*index]; });
  }
  if (const auto index = take_index(pointer, "/extensions/KHR_lights_punctual/lights/", scene.lights.size())) {
    return property_target(light_properties(), pointer, Target::Kind::light, *index,
                           [index](Scene& posed) -> Light& { return posed.lights[*index]; });
  }
  return std::nullopt;
}

}  // namespace tripod::scene::gltf
