#include "scene/sun.hpp"

#include <algorithm>

#include "scene/scene.hpp"

namespace tripod::scene {

std::optional<Sun> find_sun(const Scene& scene) {
  if (!std::ranges::contains(scene.lights, Light::Kind::directional, &Light::kind)) return std::nullopt;
  const Placement placement = place_nodes(scene);
  const bool has_added_sun = std::ranges::contains(scene.lights, added_sun, &Light::name);
  for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
    if (scene.nodes[index].light < 0 || !placement.visible[index]) continue;
    const Light& light = scene.lights[scene.nodes[index].light];
    const glm::dvec3 back = placement.world[index][2];
    if (light.kind == Light::Kind::directional && (!has_added_sun || light.name == added_sun))
      return Sun{glm::length(back) > 0 ? glm::normalize(back) : glm::dvec3(0, 0, 1), light.color * light.intensity};
  }
  return std::nullopt;
}

}  // namespace tripod::scene
