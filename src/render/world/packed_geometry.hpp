#pragma once

#include <unordered_map>

#include "render/world/deform.h"
#include "scene/scene.hpp"

namespace tripod::render {

/// The geometry that a scene draws, in the device's layout, in a few large pages. Needs no device.
struct PackedGeometry {
  /// Pointers hold offsets into the page, never 0 unless they are null.
  struct Entry {
    std::shared_ptr<const scene::Geometry> source;
    std::size_t page = 0;
    glsl::Geometry geometry{};
    std::vector<glsl::Morph> morphs;
    std::uint64_t influences = 0;
    std::uint64_t splat_harmonics = 0;
    /// Subtracted from the positions, so that a small thing far from its own origin keeps its precision.
    glm::vec3 centre{0};

    /// The same with addresses, given the page's.
    Entry at(std::uint64_t address) const;
  };

  std::vector<Blob> pages;
  std::vector<Entry> entries;
  std::unordered_map<const scene::Geometry*, std::uint32_t> index;

  bool covers(const scene::Scene& scene) const;
};

PackedGeometry pack_geometry(const scene::Scene& scene);

/// Its own, or from a morph.
bool has_colors(const scene::Geometry& geometry);

inline std::uint32_t cluster_count(const glsl::Geometry& geometry) {
  return (geometry.triangle_count + glsl::cluster_triangles - 1) / glsl::cluster_triangles;
}

}  // namespace tripod::render
