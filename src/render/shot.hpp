#pragma once

#include <map>
#include <optional>
#include <string>

#include "render/shade/shade.h"
#include "scene/lighting/environment.hpp"
#include "scene/viewpoint.hpp"

namespace tripod::render {

enum class Background { transparent, color, environment };
enum class Tonemap { neutral, aces, agx, none };

/// How a scene is lit and finished.
struct Look {
  scene::Environment environment;  ///< Without texels, black.
  bool sun = true;                 ///< Whether directional lights shine.
  Background background = Background::color;
  glm::vec3 background_color{0};  ///< Linear.
  Tonemap tonemap = Tonemap::neutral;
  float exposure = 1;  ///< A factor.
  int samples = 4;     ///< Coverage samples a pixel: 1 or 4.
};

/// One picture to be taken.
struct Shot {
  glm::ivec2 size{};
  scene::Viewpoint view;
  scene::Viewpoint previous_view;
  glm::dvec2 jitter{0};  ///< Shifts the picture by this many pixels; motion vectors do not see it.
  Look look;
};

glsl::Camera device_camera(const Shot& shot);

/// What the device counted, by name.
using Counters = std::map<std::string, std::uint64_t, std::less<>>;

}  // namespace tripod::render
