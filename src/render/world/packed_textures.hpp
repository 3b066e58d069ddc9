#pragma once

#include <map>

#include "scene/scene.hpp"

namespace tripod::render {

/// Whether the slot's colour channels are sRGB-encoded.
bool is_srgb(const scene::Material& material, scene::Slot slot);

/// The images that a scene's drawn materials use, decoded and mipmapped into a few large pages. Needs no device.
struct PackedTextures {
  /// An image is known by its encoded bytes' address, which copies of a scene share; and it may be read both ways.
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
