#include "render/shade/lights.hpp"

#include <algorithm>

#include "base/portable_math.hpp"
#include "render/shadow/shadows.hpp"

namespace tripod::render {

std::vector<glsl::Light> device_lights(const DeviceScene& scene, const Shot& shot) {
  std::vector<glsl::Light> lights;
  std::uint32_t casting = 0;
  for (const PlacedLight& placed : scene.lights()) {
    const auto& [light, position, direction, index] = placed;
    const bool directional = light.kind == scene::Light::Kind::directional;
    if (directional && !shot.look.sun) continue;
    const double outer = portable::cos(light.outer_cone);
    const double cone_scale =
        light.kind == scene::Light::Kind::spot ? 1 / std::max(portable::cos(light.inner_cone) - outer, 1e-3) : 0;
    lights.push_back({.position = position - shot.view.eye,
                      .inverse_range_squared = light.range > 0 ? 1 / (light.range * light.range) : 0,
                      .direction = glm::length(direction) > 0 ? glm::normalize(direction) : glm::dvec3(0, 0, -1),
                      .cone_scale = static_cast<float>(cone_scale),
                      .color = light.color * light.intensity * (directional ? shot.look.sun_filter : glm::vec3(1)),
                      .cone_offset = static_cast<float>(cone_scale > 0 ? -outer * cone_scale : 1),
                      .directional = directional,
                      .shadow = casts_shadows(placed, shot.look) ? ++casting : 0});
  }
  return lights;
}

}  // namespace tripod::render
