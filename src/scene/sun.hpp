#pragma once

#include <glm/vec3.hpp>
#include <optional>

namespace tripod::scene {

struct Scene;

struct Sun {
  glm::dvec3 direction{0};  ///< Toward it; of unit length.
  glm::dvec3 color{0};      ///< Times its intensity.
};

/// The first visible directional light, in the order of the nodes.
std::optional<Sun> find_sun(const Scene& scene);

}  // namespace tripod::scene
