#pragma once

#include <glm/vec3.hpp>
#include <set>

#include "scene/lighting/environment.hpp"

namespace tripod::render {

enum class Background { transparent, color, environment };
enum class Tonemap { neutral, aces, agx, none };

/// How a scene is lit and finished.
struct Look {
  scene::Environment environment;  ///< Without texels, black.
  bool sun = true;                 ///< Whether directional lights shine.
  glm::vec3 sun_filter{1};         ///< The share of their light that the air lets through.
  Background background = Background::color;
  glm::vec3 background_color{0};  ///< Linear.
  Tonemap tonemap = Tonemap::neutral;
  float exposure = 1;                 ///< A factor.
  int samples = 4;                    ///< Coverage samples a pixel: 1 or 4.
  std::set<int> shadowed_lights;      ///< Of the scene's lights, those that cast shadows.
  std::uint32_t shadow_pages = 4096;  ///< The most for one view.
  bool ground = false;                ///< Whether a floor under the scene catches shadows.
};

}  // namespace tripod::render
