#include "scene/compose.hpp"

#include <algorithm>

#include "scene/animation.hpp"
#include "scene/lightmap.hpp"
#include "scene/physics.hpp"

namespace tripod::scene {
namespace {

/// Returns where the new items begin.
template <class Item>
int append(std::vector<Item>& items, const std::vector<Item>& more) {
  const int first = static_cast<int>(items.size());
  items.insert(items.end(), more.begin(), more.end());
  return first;
}

template <class Item>
std::span<Item> tail(std::vector<Item>& items, int first) {
  return std::span(items).subspan(first);
}

void shift(int& index, int offset) {
  if (index >= 0) index += offset;
}

/// A target's setter knows its item by the old index, so the item visits that place while it is set.
template <class Item>
void move_target(Target& target, std::vector<Item> Scene::* items, int offset) {
  if (offset == 0) return;
  target.set = [set = std::move(target.set), items, from = target.index, to = target.index + offset](
                   Scene& scene, std::span<const double> value) {
    std::swap((scene.*items)[from], (scene.*items)[to]);
    set(scene, value);
    std::swap((scene.*items)[from], (scene.*items)[to]);
  };
  target.index += offset;
}

std::shared_ptr<const Animation> moved(Animation animation, const AssetOffsets& assets, int first_node) {
  for (Channel& channel : animation.channels) {
    switch (Target& target = channel.target; target.kind) {
      case Target::Kind::material: move_target(target, &Scene::materials, assets.material); break;
      case Target::Kind::light: move_target(target, &Scene::lights, assets.light); break;
      case Target::Kind::camera: move_target(target, &Scene::cameras, assets.camera); break;
      default: move_target(target, &Scene::nodes, first_node);
    }
  }
  return std::make_shared<const Animation>(std::move(animation));
}

void append_painted(Lightmap& whole, const Lightmap& part, int first_material, int first_image) {
  for (auto [material, light] : part.painted) {
    light.texture.image += first_image;
    whole.painted[material + first_material] = light;
  }
}

}  // namespace

AssetOffsets append_assets(Scene& whole, const Scene& part) {
  const int first_image = append(whole.images, part.images);
  const AssetOffsets offsets{.mesh = append(whole.meshes, part.meshes),
                             .material = append(whole.materials, part.materials),
                             .camera = append(whole.cameras, part.cameras),
                             .light = append(whole.lights, part.lights)};
  for (Mesh& mesh : tail(whole.meshes, offsets.mesh))
    for (Primitive& primitive : mesh.primitives) primitive.material += offsets.material;
  for (Material& material : tail(whole.materials, offsets.material))
    for (Texture& texture : material.textures) shift(texture.image, first_image);
  if (part.lightmap) append_painted(own_lightmap(whole), *part.lightmap, offsets.material, first_image);

  append(whole.files, part.files);
  append(whole.warnings, part.warnings);
  for (const auto& [name, count] : part.fallbacks) whole.fallbacks[name] += count;
  for (const std::string& extension : part.extensions)
    if (!std::ranges::contains(whole.extensions, extension)) whole.extensions.push_back(extension);
  return offsets;
}

void append_nodes(Scene& whole, const Scene& part, const AssetOffsets& assets, int parent,
                  std::span<const int> animations) {
  const int first_node = append(whole.nodes, part.nodes);
  const int first_skin = append(whole.skins, part.skins);
  for (Node& node : tail(whole.nodes, first_node)) {
    node.parent = node.parent < 0 ? parent : node.parent + first_node;
    shift(node.mesh, assets.mesh);
    shift(node.skin, first_skin);
    shift(node.camera, assets.camera);
    shift(node.light, assets.light);
  }
  for (Skin& skin : tail(whole.skins, first_skin))
    for (int& joint : skin.joints) joint += first_node;
  append_physics(whole, part, first_node, assets.mesh);
  for (const int node : part.order) whole.order.push_back(node + first_node);
  for (const int index : animations) whole.animations.push_back(moved(*part.animations[index], assets, first_node));
}

int add_node(Scene& scene, Node node) {
  scene.order.push_back(static_cast<int>(scene.nodes.size()));
  scene.nodes.push_back(std::move(node));
  return scene.order.back();
}

void split_matrix(Node& node) {
  if (!node.matrix) return;
  glm::dmat3 axes(*node.matrix);
  node.translation = (*node.matrix)[3];
  node.scale = {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
  if (glm::determinant(axes) < 0) node.scale.x = -node.scale.x;
  for (int axis = 0; axis < 3; ++axis)
    axes[axis] = node.scale[axis] == 0 ? glm::dmat3(1)[axis] : axes[axis] / node.scale[axis];
  node.rotation = glm::normalize(glm::quat_cast(axes));
  node.matrix.reset();
}

}  // namespace tripod::scene
