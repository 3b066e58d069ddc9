#include "render/world/packed_textures.hpp"

#include <algorithm>

#include "base/cache.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "image/codec.hpp"
#include "image/mip_chain.hpp"

namespace tripod::render {
namespace {

using scene::Slot;

/// A page is one cache entry and one buffer: large enough that there are few, small enough to work on several at once.
constexpr std::size_t page_bytes = 16 << 20;

struct Use {
  const scene::ImageSource* image;
  bool srgb;
  PackedTextures::Key key() const { return {image->bytes.data(), srgb}; }
};

std::vector<Use> textures_used(const scene::Scene& scene) {
  std::vector<bool> mesh_seen(scene.meshes.size()), material_seen(scene.materials.size());
  std::vector<Use> uses;
  for (const int node : scene.order) {
    const int mesh = scene.nodes[node].mesh;
    if (mesh < 0 || mesh_seen[mesh]) continue;
    mesh_seen[mesh] = true;
    for (const scene::Primitive& primitive : scene.meshes[mesh].primitives) {
      if (material_seen[primitive.material]) continue;
      material_seen[primitive.material] = true;
      const scene::Material& material = scene.materials[primitive.material];
      for (std::size_t slot = 0; slot < material.textures.size(); ++slot) {
        const int image = material.textures[slot].image;
        if (image >= 0) uses.push_back({&scene.images[image], is_srgb(material, static_cast<Slot>(slot))});
      }
    }
  }
  return uses;
}

struct Page {
  std::vector<std::pair<const PackedTextures::Entry*, bool>> images;
  std::size_t size = 0;
};

Blob decode_page(const Page& page) {
  const Pages memory(page.size);
  parallel_for(page.images.size(), [&](std::size_t i) {
    const auto& [entry, srgb] = page.images[i];
    const std::span chain(memory.as<std::uint32_t>() + entry->offset / 4,
                          image::mip_chain_texels(entry->width, entry->height));
    with_context(entry->source.origin, [&] {
      image::decode_rgba8(entry->source.bytes,
                          std::as_writable_bytes(chain.first(std::size_t{entry->width} * entry->height)));
    });
    image::build_mips(chain, entry->width, entry->height, srgb);
  });
  return memory.blob();
}

Blob load_page(const Page& page) {
  Hash key = hash_of("texture page 1");
  for (const auto& [entry, srgb] : page.images) key = key.then(entry->source.bytes).then(srgb ? "srgb" : "linear");
  return Cache::shared().get(key, [&] { return decode_page(page); });
}

}  // namespace

bool is_srgb(const scene::Material& material, Slot slot) {
  return slot == Slot::base_color || slot == Slot::emissive || slot == Slot::specular_color ||
         slot == Slot::sheen_color || slot == Slot::diffuse_transmission_color ||
         (slot == Slot::metallic_roughness && material.specular_glossiness);
}

bool PackedTextures::covers(const scene::Scene& scene) const {
  return std::ranges::all_of(textures_used(scene), [&](const Use& use) { return entries.contains(use.key()); });
}

PackedTextures pack_textures(const scene::Scene& scene) {
  PackedTextures packed;
  std::vector<Page> pages;
  for (const Use& use : textures_used(scene)) {
    if (packed.entries.contains(use.key())) continue;
    const image::ImageInfo info = with_context(use.image->origin, [&] { return image::inspect(use.image->bytes); });
    if (pages.empty() || pages.back().size >= page_bytes) pages.emplace_back();
    const auto& entry =
        packed.entries[use.key()] = {*use.image, pages.size() - 1, pages.back().size, info.width, info.height};
    pages.back().images.emplace_back(&entry, use.srgb);
    pages.back().size += 4 * image::mip_chain_texels(info.width, info.height);
  }
  packed.pages.resize(pages.size());
  parallel_for(pages.size(), [&](std::size_t i) { packed.pages[i] = load_page(pages[i]); });
  return packed;
}

}  // namespace tripod::render
