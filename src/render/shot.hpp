#pragma once

#include <map>
#include <optional>
#include <string>

#include "render/look.hpp"
#include "render/shade/shade.h"
#include "scene/viewpoint.hpp"

namespace tripod::render {

struct LightingChain;

/// One picture to be taken.
struct Shot {
  glm::ivec2 size{};
  scene::Viewpoint view;
  scene::Viewpoint previous_view;
  glm::dvec2 jitter{0};  ///< Shifts the picture by this many pixels; motion vectors do not see it.
  Look look;
  const LightingChain* lighting = nullptr;  ///< The features' say in the indirect light, if they have any.
};

/// Pixels per unit of Viewpoint::half_height, right and down.
glm::dvec2 focal_length(const scene::Viewpoint& view, const Shot& shot);

glsl::Camera device_camera(const Shot& shot);

/// What the device counted, by name.
using Counters = std::map<std::string, std::uint64_t, std::less<>>;

}  // namespace tripod::render
