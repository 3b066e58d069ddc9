#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <string_view>

namespace tripod::scene {

struct Scene;

/// The name of the light that a request adds as its sun.
inline constexpr std::string_view added_sun = "(sun)";

struct Sun {
  glm::dvec3 direction{0};  ///< Toward it; of unit length.
  glm::dvec3 color{0};      ///< Times its intensity.
};

/// The added sun, or else the first visible directional light in the order of the nodes.
std::optional<Sun> find_sun(const Scene& scene);

}  // namespace tripod::scene
