#pragma once

#include <map>

#include "render/world/world.h"
#include "scene/scene.hpp"

namespace tripod::render {

/// A texture, and the shaders' slot that reads it.
struct SlotUse {
  std::uint32_t slot;
  const scene::Texture* texture;

  bool is_color() const { return (glsl::color_slots >> slot & 1) != 0; }
};

std::vector<SlotUse> slots_of(const scene::Scene& scene, int material);

/// How many texels a level takes up in the layout of texel_layout.h. Levels follow one another.
std::size_t level_texels(std::uint32_t width, std::uint32_t height, std::uint32_t level);

/// The images that a scene's drawn materials use, decoded and mipmapped into a few large pages. Needs no device.
struct PackedTextures {
  /// An image is known by its encoded bytes' address, which copies of a scene share; and it may be read as colour
  /// (true) and as data.
  using Key = std::pair<const std::byte*, bool>;
  struct Entry {
    scene::ImageSource source;
    std::size_t page = 0;
    std::size_t offset = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
  };

  std::vector<Blob> pages;
  std::map<Key, Entry> entries;

  bool covers(const scene::Scene& scene) const;
};

PackedTextures pack_textures(const scene::Scene& scene);

}  // namespace tripod::render
