#include "render/world/packed_textures.hpp"

#include <algorithm>

#include "base/cache.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "image/codec.hpp"
#include "image/mip_chain.hpp"
#include "render/world/texel_layout.h"
#include "scene/lightmap.hpp"

namespace tripod::render {
namespace {

using scene::Slot;

/// A page is one cache entry and one buffer: large enough that there are few, small enough to work on several at once.
constexpr std::size_t page_bytes = 16 << 20;

struct Use {
  const scene::ImageSource* image;
  bool color;
  PackedTextures::Key key() const { return {image->bytes.data(), color}; }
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
      for (const SlotUse& use : slots_of(scene, primitive.material)) {
        uses.push_back({&scene.images[use.texture->image], use.is_color()});
      }
    }
  }
  return uses;
}

struct Page {
  std::vector<std::pair<const PackedTextures::Entry*, bool>> images;
  std::size_t size = 0;
};

std::size_t chain_texels(std::uint32_t width, std::uint32_t height) {
  std::size_t texels = 0;
  for (std::uint32_t level = 0; level < image::mip_count(width, height); ++level)
    texels += level_texels(width, height, level);
  return texels;
}

void to_color_texels(std::span<std::uint32_t> texels) {
  static const auto roots = [] {
    std::array<std::uint32_t, 256> table{};
    for (int code = 0; code < 256; ++code)
      table[code] = std::lround(1023 * std::sqrt(portable::srgb_to_linear(code / 255.0)));
    return table;
  }();
  for (std::uint32_t& srgb : texels)
    srgb = roots[srgb & 255] | roots[srgb >> 8 & 255] << 10 | roots[srgb >> 16 & 255] << 20;
}

/// `level` may overlap `rows`, if it starts no earlier: bands of blocks are moved from the last to the first.
void lay_out_level(const std::uint32_t* rows, int width, int height, bool color, std::uint32_t* level) {
  constexpr int band_rows = 32, run = 4;  // So many texels of a row lie side by side in a block.
  std::vector<std::uint32_t> band;
  for (int top = (height - 1) / band_rows * band_rows; top >= 0; top -= band_rows) {
    const int bottom = std::min(top + band_rows, height);
    band.assign(rows + std::ptrdiff_t{top} * width, rows + std::ptrdiff_t{bottom} * width);
    if (color) to_color_texels(band);
    band.resize(band.size() + run);
    for (int y = top; y < bottom; ++y) {
      const std::uint32_t* from = band.data() + std::ptrdiff_t{y - top} * width;
      std::uint32_t* to = level + glsl::row_offset(y, width);
      for (int x = 0; x < width; x += run) std::copy_n(from + x, run, to + glsl::column_offset(x));
    }
  }
}

/// Works in place, since touching new memory costs more than decoding does.
void decode_into(const PackedTextures::Entry& entry, bool color, std::uint32_t* texels) {
  const std::span chain(texels, image::mip_chain_texels(entry.width, entry.height));
  image::decode_rgba8(entry.source.bytes, std::as_writable_bytes(chain.first(std::size_t{entry.width} * entry.height)));
  image::build_mips(chain, entry.width, entry.height, color);
  const std::uint32_t* rows = std::to_address(chain.end());
  std::uint32_t* blocks = texels + chain_texels(entry.width, entry.height);
  for (std::uint32_t level = image::mip_count(entry.width, entry.height); level-- > 0;) {
    const std::uint32_t width = std::max(entry.width >> level, 1U), height = std::max(entry.height >> level, 1U);
    rows -= std::size_t{width} * height;
    blocks -= level_texels(entry.width, entry.height, level);
    lay_out_level(rows, static_cast<int>(width), static_cast<int>(height), color, blocks);
  }
}

Blob decode_page(const Page& page) {
  const Pages memory(page.size);
  parallel_for(page.images.size(), [&](std::size_t i) {
    const auto& [entry, color] = page.images[i];
    with_context(entry->source.origin,
                 [&] { decode_into(*entry, color, memory.as<std::uint32_t>() + entry->offset / 4); });
  });
  return memory.blob();
}

Blob load_page(const Page& page) {
  Hash key = hash_of("texture page 3");
  for (const auto& [entry, color] : page.images) key = key.then(entry->source.bytes).then(color ? "color" : "data");
  return Cache::shared().get(key, [&] { return decode_page(page); });
}

}  // namespace

std::vector<SlotUse> slots_of(const scene::Scene& scene, int index) {
  const scene::Material& material = scene.materials[index];
  static_assert(static_cast<std::uint32_t>(Slot::count) == glsl::slot_alpha);
  std::vector<SlotUse> uses;
  for (std::uint32_t slot = 0; slot < material.textures.size(); ++slot) {
    const scene::Texture* texture = &material.textures[slot];
    if (texture->image < 0) continue;
    if (slot == glsl::slot_metallic_roughness && material.specular_glossiness) {
      uses.insert(uses.end(), {{glsl::slot_specular_color, texture}, {glsl::slot_glossiness, texture}});
      continue;
    }
    uses.push_back({slot, texture});
    if (slot == glsl::slot_base_color && material.alpha_mode != scene::AlphaMode::opaque)
      uses.push_back({glsl::slot_alpha, texture});
  }
  if (const scene::PaintedLight* light = scene::painted_light(scene, index))
    uses.push_back({glsl::slot_lightmap, &light->texture});
  return uses;
}

std::size_t level_texels(std::uint32_t width, std::uint32_t height, std::uint32_t level) {
  const auto blocks = [&](std::uint32_t side) {
    return glsl::blocks_across(std::max(static_cast<int>(side >> level), 1));
  };
  return std::size_t{1024} * blocks(width) * blocks(height);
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
    pages.back().images.emplace_back(&entry, use.color);
    pages.back().size += 4 * chain_texels(info.width, info.height);
  }
  packed.pages.resize(pages.size());
  parallel_for(pages.size(), [&](std::size_t i) { packed.pages[i] = load_page(pages[i]); });
  return packed;
}

}  // namespace tripod::render
