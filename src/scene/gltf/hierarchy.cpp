#include <algorithm>
#include <limits>
#include <utility>

#include "base/limits.hpp"
#include "scene/choose.hpp"
#include "scene/gltf/sections.hpp"

namespace tripod::scene::gltf {
namespace {

using Children = std::vector<std::vector<int>>;

Children link_parents(std::span<const Json> list, Scene& scene) {
  Children children(list.size());
  for (int parent = 0; parent < std::ssize(list); ++parent) {
    for (const Json reference : list[parent]["children"].items()) {
      const int child = reference.index(list.size(), "nodes");
      const int earlier = std::exchange(scene.nodes[child].parent, parent);
      if (earlier == parent) continue;
      if (earlier >= 0) {
        reference.refuse("nodes[{}] is already a child of nodes[{}]; a second parent or a cycle is not allowed", child,
                         earlier);
      }
      children[parent].push_back(child);
    }
  }
  return children;
}

// Depth first, without recursion: chains of bones can be very long.
std::vector<int> descend(std::span<const int> roots, const Children& children) {
  std::vector<int> order;
  std::vector<int> pending(roots.rbegin(), roots.rend());
  while (!pending.empty()) {
    const int node = order.emplace_back(pending.back());
    pending.pop_back();
    pending.insert(pending.end(), children[node].rbegin(), children[node].rend());
  }
  return order;
}

// Every node, parents first.
std::vector<int> order_all(std::span<const Json> list, const Children& children, const Scene& scene) {
  std::vector<int> roots;
  for (int node = 0; node < std::ssize(list); ++node) {
    if (scene.nodes[node].parent < 0) roots.push_back(node);
  }
  std::vector<int> order = descend(roots, children);
  if (order.size() == list.size()) return order;

  // A node that no root leads to lies on a cycle or under one, so climbing from it comes round.
  std::vector<bool> seen(list.size());
  for (const int node : order) seen[node] = true;
  auto node = static_cast<int>(std::ranges::find(seen, false) - seen.begin());
  for (; !seen[node]; node = scene.nodes[node].parent) seen[node] = true;
  list[node]["children"].refuse("the node is its own ancestor; a cycle is not allowed");
}

// A listed node that is not a root either lies under another listed one, or is cut from its parent.
std::vector<int> read_roots(Json json, std::span<const int> all_nodes, Notes& notes, Scene& scene) {
  const std::vector<Json> listed = json["nodes"].items();
  std::vector<bool> included(scene.nodes.size());
  for (const Json reference : listed) included[reference.index(scene.nodes.size(), "nodes")] = true;
  for (const int node : all_nodes) {
    if (const int parent = scene.nodes[node].parent; parent >= 0 && included[parent]) included[node] = true;
  }
  std::vector<int> roots;
  std::vector<bool> taken(scene.nodes.size());
  for (const Json reference : listed) {
    const auto node = static_cast<int>(reference.integer());
    int& parent = scene.nodes[node].parent;
    if (parent >= 0 || taken[node])
      notes.add({"misplaced_roots", reference, "is not a separate root; it is drawn once"});
    if (taken[node] || (parent >= 0 && included[parent])) continue;
    parent = -1;
    taken[node] = true;
    roots.push_back(node);
  }
  return roots;
}

void check_world_transforms(std::span<const Json> list, std::span<const int> all_nodes, const Scene& scene) {
  const Placement placement = place_nodes(scene);
  for (const int node : all_nodes) {
    for (int column = 0; column < 4; ++column) {
      const glm::dvec4 sizes = glm::abs(placement.world[node][column]);
      if (glm::all(glm::lessThanEqual(sizes, glm::dvec4(std::numeric_limits<float>::max())))) continue;
      list[node].refuse("its transform, with those of its parents, is too large for a 32-bit float");
    }
  }
}

}  // namespace

void read_hierarchy(const Source& source, Scene& scene) {
  const std::vector<Json> list = source.root["nodes"].items();
  const Children children = link_parents(list, scene);
  const std::vector<int> all_nodes = order_all(list, children, scene);

  const std::vector<Json> scenes = source.root["scenes"].items();
  for (const Json json : scenes) scene.scene_names.push_back(name_of(json));
  if (scenes.empty() && source.options.scene.empty()) {
    if (!list.empty())
      source.notes.add({"implied_scenes", source.root["scenes"], "there is none, so every node is drawn"});
    scene.order = all_nodes;
  } else {
    const int chosen = source.options.scene.empty()
                           ? std::max(source.root["scene"].index_or_none(scenes.size(), "scenes"), 0)
                           : choose("scene", scene.scene_names, source.options.scene);
    scene.order = descend(read_roots(scenes[chosen], all_nodes, source.notes, scene), children);
  }

  check_world_transforms(list, all_nodes, scene);
  const DrawCounts drawn = count_drawn(scene);
  if (drawn.primitives > limits::drawn_primitives) {
    source.root["nodes"].refuse("they draw more than the limit of {} primitives", limits::drawn_primitives);
  }
  if (drawn.triangles + drawn.lines + drawn.points > limits::drawn_triangles) {
    source.root["nodes"].refuse("they draw more than the limit of {} triangles, lines and points",
                                limits::drawn_triangles);
  }
}

}  // namespace tripod::scene::gltf
