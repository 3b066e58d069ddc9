#pragma once

#include <set>

#include "scene/scene.hpp"

namespace tripod::bake {

using Nodes = std::set<std::uint32_t>;

/// What is baked: a scene at rest, less the nodes that move.
struct Subject {
  const scene::Scene& scene;
  const Nodes& moving;
  scene::Placement placement = scene::place_nodes(scene);

  bool holds(std::uint32_t node) const { return placement.visible[node] && !moving.contains(node); }
};

/// The nodes with a mesh or a light that is skinned or morphed, or that the animations move, hide or dim.
Nodes animated_nodes(const scene::Scene& scene, std::span<const int> animations);

/// The nodes with a mesh or a light that is not in `posed` as it is in `rest`.
Nodes changed_nodes(const scene::Scene& rest, const scene::Scene& posed);

}  // namespace tripod::bake
