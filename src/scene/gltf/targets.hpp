#pragma once

#include <optional>

#include "scene/animation.hpp"

namespace tripod::scene::gltf {

/// The property of a node that a core channel's `path` names, or nothing if it has none such.
std::optional<Target> node_target(const Scene& scene, int node, std::string_view path);

/// The property that a KHR_animation_pointer names, or nothing if there is none or it cannot be animated.
std::optional<Target> pointer_target(const Scene& scene, std::string_view pointer);

}  // namespace tripod::scene::gltf
