#pragma once

#include <glm/vec3.hpp>
#include <set>
#include <string>
#include <vector>

namespace tripod::scene {
struct Scene;
}

namespace tripod::host {

/// What --sun adds to a scene.
struct Sun {
  double azimuth = 0;  ///< Degrees, from +Z toward +X.
  double elevation = 0;
  float intensity = 3;
  glm::vec3 color{1.0F, 0.93F, 0.82F};  ///< Linear.
};

/// AZIMUTH,ELEVATION[,INTENSITY[,COLOUR]], where the colour is #RRGGBB or three linear numbers.
Sun parse_sun(std::string_view text);
/// As a directional light, after the scene's own nodes and lights.
void add_sun(scene::Scene& scene, const Sun& sun);

/// Which lights cast shadows.
struct ShadowChoice {
  enum class Rule { added_sun, all, none } rule = Rule::added_sun;
  std::vector<std::pair<std::string, bool>> exceptions;  ///< By name or index; the last wins. `none` has none.

  /// LIGHT=on|off[,...]
  void add_exceptions(std::string_view text);
  /// Their indices.
  std::set<int> lights_of(const scene::Scene& scene) const;
};

}  // namespace tripod::host
