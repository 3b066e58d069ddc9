#pragma once

#include <span>

#include "gpu/device.hpp"
#include "render/world/packed_textures.hpp"
#include "render/world/world.h"

namespace tripod::render {

/// What a scene uses. Kernels are compiled for just that.
struct Features {
  int uv_sets = 1;
  std::uint32_t extended_textures = 0;  ///< A bit for each slot in use beyond the core ones.
  bool clearcoat = false;
  bool sheen = false;
  bool transmission = false;
  bool iridescence = false;
  bool anisotropy = false;
  bool diffuse_transmission = false;
  bool lights = false;
  bool baked = false;
  bool expanded = false;             ///< Points or lines.
  bool scattered = false;            ///< So many instances that neighbouring pixels seldom show the same one.
  bool bare = false;                 ///< Nothing has textures, tangents or vertex colours.
  std::uint32_t instance_flags = 0;  ///< Those that any instance has.
};

struct MaterialTable {
  std::vector<glsl::Material> materials;
  std::vector<glsl::TextureGroup> texture_groups;
};

/// `pages` are the packed textures' pages on the device.
MaterialTable make_material_table(const scene::Scene& scene, const PackedTextures& packed,
                                  std::span<const gpu::Buffer> pages);

/// All but `instance_mirrored`, which is up to the node.
std::uint32_t instance_flags(const scene::Scene& scene, const scene::Primitive& primitive);

Features features_of(const scene::Scene& scene);

}  // namespace tripod::render
