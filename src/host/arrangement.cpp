#include "host/arrangement.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/error.hpp"
#include "host/exact_camera.hpp"
#include "scene/choose.hpp"
#include "scene/compose.hpp"
#include "scene/load.hpp"
#include "scene/made_mesh.hpp"

namespace tripod::host {
namespace {

/// Equal for parts that can share their meshes and materials.
std::string content_key(const Part& part) {
  return part.mesh ? part.mesh->made().identity.hex() : formatted("{:?}", part.file.string());
}

/// A part's content, whose meshes and materials are in the whole.
struct Appended {
  scene::Scene scene;
  scene::AssetOffsets offsets;
};

scene::Scene content_of(const Part& part, const scene::LoadOptions& options) {
  if (part.mesh) return part.mesh->made().scene;
  return scene::load_model(part.file, {.asset_root = options.asset_root, .allow_missing = options.allow_missing});
}

scene::Scene assemble(scene::Scene whole, std::span<const Part> parts, const scene::LoadOptions& options) {
  std::map<std::string, Appended> contents;
  for (const Part& part : parts) {
    const auto [entry, is_new] = contents.try_emplace(content_key(part));
    auto& [content, offsets] = entry->second;
    if (is_new) {
      content = content_of(part, options);
      offsets = scene::append_assets(whole, content);
    }
    const int node = scene::add_node(whole, {.name = part.name, .mesh = part.mesh ? offsets.mesh : -1});
    std::vector<int> animations(content.animations.size());
    std::ranges::iota(animations, 0);
    scene::append_nodes(whole, content, offsets, node, animations);
  }
  return whole;
}

}  // namespace

std::shared_ptr<Model> add_parts(const scene::Scene& base, const Request& request, const scene::LoadOptions& options,
                                 Resources& resources) {
  Hash key;
  for (const Part& part : request.parts) key = key.then(content_key(part)).then(part.name);
  return resources.keep_model(request.scene, options, key.hex(),
                              [&] { return assemble(base, request.parts, options); });
}

void apply_moves(scene::Scene& scene, std::span<const Move> moves) {
  const auto names = scene.nodes | std::views::transform(&scene::Node::name) | std::ranges::to<std::vector>();
  std::map<std::string_view, int> by_name;
  for (const auto [index, name] : std::views::enumerate(names)) by_name.emplace(name, index);
  for (const Move& move : moves) {
    const auto named = by_name.find(move.node);
    scene::Node& node = scene.nodes[named != by_name.end() ? named->second : scene::choose("node", names, move.node)];
    if (move.visible) node.visible = *move.visible;
    if (move.transform)
      node.matrix = with_context(formatted("moving node {:?}", move.node), [&] { return affine(*move.transform); });
  }
}

}  // namespace tripod::host
