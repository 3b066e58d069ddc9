#pragma once

#include <span>

#include "scene/scene.hpp"

namespace tripod::scene {

/// Where one scene's items begin in another's lists.
struct AssetOffsets {
  int mesh = 0;
  int material = 0;
  int camera = 0;
  int light = 0;
};

/// Appends all that copies of `part` can share: meshes, materials, images, cameras, lights and its reader's notes.
AssetOffsets append_assets(Scene& whole, const Scene& part);

/// Appends one copy of `part`'s nodes under the node `parent`, with its skins and the given animations.
void append_nodes(Scene& whole, const Scene& part, const AssetOffsets& assets, int parent,
                  std::span<const int> animations);

/// Adds a node to those drawn and returns its index. Its parent must already be among them.
int add_node(Scene& scene, Node node);

/// Turns a node's matrix, if it has one, into a translation, a rotation and a scale. Shear is lost.
void split_matrix(Node& node);

}  // namespace tripod::scene
