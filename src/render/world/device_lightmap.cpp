#include "render/world/device_lightmap.hpp"

#include <algorithm>
#include <utility>

#include "scene/lightmap.hpp"

namespace tripod::render {
namespace {

using scene::BakedLight;

std::vector<std::uint32_t> channels_of(const scene::Scene& scene, const BakedLight& baked) {
  const std::vector<bool> visible = scene::place_nodes(scene).visible;
  std::vector<std::uint32_t> channels;
  for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
    if (scene.nodes[node].light < 0 || !visible[node]) continue;
    const auto lamp = std::ranges::find(baked.lamps, node, &BakedLight::Lamp::node);
    channels.push_back(lamp == baked.lamps.end() ? glsl::not_in_bake : lamp->channel);
  }
  return channels;
}

}  // namespace

void DeviceLightmap::add(const scene::Scene& scene, const scene::Placement& placement, int node, std::size_t primitive,
                         std::size_t copy) {
  if (!scene::baked_light(scene)) return;
  const std::vector<BakedLight::Patch>& patches = scene.lightmap->baked->patches;
  const std::vector<glm::dmat4>& baked_at = scene.lightmap->baked_at.world;
  const bool in_place = std::cmp_less(node, baked_at.size()) && baked_at[node] == placement.world[node];
  const std::size_t triangles = scene.meshes[scene.nodes[node].mesh].primitives[primitive].geometry->indices.size() / 3;
  auto& sides = patches_.emplace_back();
  for (const bool back : {false, true}) {
    const auto wanted = BakedLight::Patch(node, primitive, copy, back).key();
    const auto patch = std::ranges::lower_bound(patches, wanted, {}, &BakedLight::Patch::key);
    const bool fits =
        in_place && patch != patches.end() && patch->key() == wanted && patch->triangle_count == triangles;
    sides[back] = fits ? patch->first_triangle : glsl::not_in_bake;
  }
}

glsl::Lightmap DeviceLightmap::write(gpu::Commands& commands, const scene::Scene& scene, const InstanceOrder& order) {
  const BakedLight* baked = scene::baked_light(scene);
  if (!baked) return {};
  if (std::exchange(uploaded_, scene.lightmap) != scene.lightmap) {
    texel_buffer_ = commands.upload(baked->texels);
    corner_buffer_ = commands.upload(baked->corners);
  }
  commands.write(patch_buffer_, order.arranged(patches_));
  commands.write(lamp_buffer_, channels_of(scene, *baked));
  return {texel_buffer_.address, corner_buffer_.address, patch_buffer_.address, lamp_buffer_.address, baked->size,
          baked->scale};
}

}  // namespace tripod::render
