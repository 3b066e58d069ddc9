#include "bake/subject.hpp"

#include <algorithm>

#include "scene/animation.hpp"

namespace tripod::bake {
namespace {

bool deforms(const scene::Scene& scene, const scene::Node& node) {
  const auto morphs = [](const scene::Primitive& primitive) { return !primitive.geometry->morph_targets.empty(); };
  return node.mesh >= 0 && (node.skin >= 0 || std::ranges::any_of(scene.meshes[node.mesh].primitives, morphs));
}

auto shine_of(const scene::Light& light) {
  return std::tie(light.kind, light.color, light.intensity, light.range, light.inner_cone, light.outer_cone);
}

}  // namespace

Nodes animated_nodes(const scene::Scene& scene, std::span<const int> animations) {
  std::vector<bool> driven(scene.nodes.size()), dimmed(scene.lights.size());
  for (const int animation : animations) {
    for (const scene::Channel& channel : scene.animations[animation]->channels) {
      if (channel.target.is_node()) driven[channel.target.index] = true;
      if (channel.target.kind == scene::Target::Kind::light) dimmed[channel.target.index] = true;
    }
  }
  Nodes nodes;
  for (const int index : scene.order) {
    const scene::Node& node = scene.nodes[index];
    if (node.parent >= 0 && driven[node.parent]) driven[index] = true;
    if (node.mesh < 0 && node.light < 0) continue;
    if (driven[index] || deforms(scene, node) || (node.light >= 0 && dimmed[node.light])) nodes.insert(index);
  }
  return nodes;
}

Nodes changed_nodes(const scene::Scene& rest, const scene::Scene& posed) {
  const scene::Placement before = scene::place_nodes(rest), after = scene::place_nodes(posed);
  Nodes nodes;
  for (const int index : rest.order) {
    const scene::Node& node = rest.nodes[index];
    if (node.mesh < 0 && node.light < 0) continue;
    const bool moved = before.world[index] != after.world[index] || before.visible[index] != after.visible[index];
    if (moved || (node.light >= 0 && shine_of(rest.lights[node.light]) != shine_of(posed.lights[node.light])))
      nodes.insert(index);
  }
  return nodes;
}

}  // namespace tripod::bake
