#include "render/world/packed_geometry.hpp"

#include <algorithm>
#include <bit>
#include <glm/gtc/packing.hpp>
#include <utility>

#include "base/parallel.hpp"
#include "render/world/cluster_bounds.hpp"
#include "render/world/packing.h"
#include "scene/splats.hpp"

namespace tripod::render {
namespace {

using Entry = PackedGeometry::Entry;

constexpr std::size_t page_bytes = 256 << 20;
constexpr std::size_t grain = 1 << 16;

Bytes harmonics_of(const scene::Geometry& source) {
  return source.splat_harmonics ? source.splat_harmonics->coefficients.bytes() : Bytes();
}

/// Gives each of the entry's arrays its place, from `end` on.
void lay_out(Entry& entry, std::size_t& end) {
  const scene::Geometry& source = *entry.source;
  const std::size_t vertices = source.positions.size();
  const auto take = [&](std::size_t bytes, bool present = true) -> std::uint64_t {
    return present && bytes > 0 ? std::exchange(end, end + (bytes + 15) / 16 * 16) : 0;
  };
  const bool triangles = source.topology == scene::Topology::triangles;
  const bool splats = source.topology == scene::Topology::splats;
  const std::size_t elements = splats ? 0 : source.indices.size() / scene::corners_of(source.topology);
  glsl::Geometry& geometry = entry.geometry;
  geometry = {.indices = take(4 * source.indices.size(), !splats),
              .vertices = take(16 * vertices),
              .tangents = take(4 * source.tangents.size()),
              .uvs = take(8 * vertices * source.uv_sets.size()),
              .colors = take(8 * vertices, has_colors(source)),
              .splat_axes = take(sizeof(glm::mat3) * source.splat_axes.size()),
              .triangle_count = static_cast<std::uint32_t>(triangles ? elements : 2 * elements),
              .vertex_count = static_cast<std::uint32_t>(vertices),
              .uv_sets = static_cast<std::uint32_t>(source.uv_sets.size()),
              .topology = static_cast<std::uint32_t>(source.topology),
              .has_normals = !source.normals.empty()};
  geometry.previous_vertices = geometry.vertices;
  geometry.cluster_bounds = take(sizeof(glsl::ClusterBounds) * cluster_count(geometry), triangles);
  entry.splat_harmonics = take(harmonics_of(source).size());
  entry.influences = take(sizeof(scene::Influence) * source.influences.size());
  for (const scene::MorphTarget& target : source.morph_targets) {
    entry.morphs.push_back({.positions = take(12 * target.positions.size()),
                            .normals = take(12 * target.normals.size()),
                            .tangents = take(12 * target.tangents.size()),
                            .uvs = take(8 * vertices * source.uv_sets.size(), !target.uv_sets.empty()),
                            .colors = take(16 * target.colors.size())});
  }
}

glm::vec3 far_centre(const scene::Geometry& source) {
  if (source.positions.empty() || !source.influences.empty()) return glm::vec3(0);
  const glm::vec3 first = source.positions.front();
  const float reach = std::max({std::abs(first.x), std::abs(first.y), std::abs(first.z)}) / 64;
  const auto near_first = [&](const glm::vec3& p) {
    return glm::all(glm::lessThan(glm::abs(p - first), glm::vec3(reach)));
  };
  return std::ranges::all_of(source.positions, near_first) ? first : glm::vec3(0);
}

/// Fills one entry's arrays in a page.
class Writer {
 public:
  Writer(const Entry& entry, std::byte* page) : entry_(entry), source_(*entry.source), page_(page) {}

  void write() const {
    const glsl::Geometry& to = entry_.geometry;
    if (to.indices) copy(to.indices, source_.indices);
    copy_shared(to.splat_axes, std::as_bytes(std::span(source_.splat_axes)));
    copy_shared(entry_.splat_harmonics, harmonics_of(source_));
    copy(entry_.influences, source_.influences);
    copy_sets(to.uvs, source_.uv_sets);
    parallel_ranges(source_.positions.size(), grain,
                    [&](std::size_t begin, std::size_t end) { write_vertices(begin, end); });
    if (to.cluster_bounds) {
      parallel_ranges(cluster_count(to), grain / 64,
                      [&](std::size_t begin, std::size_t end) { write_bounds(begin, end); });
    }
    for (std::size_t i = 0; i < entry_.morphs.size(); ++i) {
      const scene::MorphTarget& target = source_.morph_targets[i];
      copy(entry_.morphs[i].positions, target.positions);
      copy(entry_.morphs[i].normals, target.normals);
      copy(entry_.morphs[i].tangents, target.tangents);
      copy(entry_.morphs[i].colors, target.colors);
      copy_sets(entry_.morphs[i].uvs, target.uv_sets);
    }
  }

 private:
  template <class T>
  T* array(std::uint64_t offset) const {
    return reinterpret_cast<T*>(page_ + offset);
  }
  template <class T>
  void copy(std::uint64_t offset, const std::vector<T>& values) const {
    std::ranges::copy(values, array<T>(offset));
  }
  void copy_shared(std::uint64_t offset, Bytes bytes) const {
    parallel_ranges(bytes.size(), 64 * grain, [&](std::size_t begin, std::size_t end) {
      std::ranges::copy(bytes.subspan(begin, end - begin), page_ + offset + begin);
    });
  }
  void copy_sets(std::uint64_t offset, const std::vector<std::vector<glm::vec2>>& sets) const {
    for (std::size_t set = 0; set < std::min(sets.size(), source_.uv_sets.size()); ++set) {
      copy(offset + 8 * set * source_.positions.size(), sets[set]);
    }
  }

  void write_vertices(std::size_t begin, std::size_t end) const {
    struct Vertex {
      glm::vec3 position;
      std::uint32_t normal;
    };
    const glsl::Geometry& to = entry_.geometry;
    for (std::size_t i = begin; i < end; ++i) {
      array<Vertex>(to.vertices)[i] = {source_.positions[i] - entry_.centre,
                                       to.has_normals ? glsl::pack_direction(source_.normals[i]) : 0};
      if (to.tangents) array<std::uint32_t>(to.tangents)[i] = glsl::pack_tangent(source_.tangents[i]);
      if (to.colors)
        array<std::uint64_t>(to.colors)[i] =
            glm::packHalf4x16(source_.colors.empty() ? glm::vec4(1) : source_.colors[i]);
    }
  }

  void write_bounds(std::size_t begin, std::size_t end) const {
    constexpr std::size_t corners = std::size_t{3} * glsl::cluster_triangles;
    for (std::size_t cluster = begin; cluster < end; ++cluster) {
      const std::span rest = std::span(source_.indices).subspan(cluster * corners);
      array<glsl::ClusterBounds>(entry_.geometry.cluster_bounds)[cluster] =
          bounds_of_cluster(source_.positions, rest.first(std::min(corners, rest.size())), entry_.centre);
    }
  }

  const Entry& entry_;
  const scene::Geometry& source_;
  std::byte* page_;
};

void for_each_drawn(const scene::Scene& scene, const auto& visit) {
  for (const int node : scene.order) {
    if (scene.nodes[node].mesh < 0) continue;
    for (const scene::Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) visit(primitive.geometry);
  }
}

}  // namespace

bool has_colors(const scene::Geometry& geometry) {
  return !geometry.colors.empty() ||
         std::ranges::any_of(geometry.morph_targets, [](auto& target) { return !target.colors.empty(); });
}

Entry Entry::at(std::uint64_t address) const {
  Entry placed = *this;
  const auto relocate = [&](auto&... pointers) { ((pointers += pointers ? address : 0), ...); };
  glsl::Geometry& g = placed.geometry;
  relocate(g.indices, g.vertices, g.previous_vertices, g.tangents, g.uvs, g.colors, g.splat_axes, g.cluster_bounds,
           placed.influences, placed.splat_harmonics);
  for (glsl::Morph& m : placed.morphs) relocate(m.positions, m.normals, m.tangents, m.uvs, m.colors);
  return placed;
}

bool PackedGeometry::covers(const scene::Scene& scene) const {
  bool all = true;
  for_each_drawn(scene, [&](const auto& geometry) { all = all && index.contains(geometry.get()); });
  return all;
}

PackedGeometry pack_geometry(const scene::Scene& scene) {
  PackedGeometry packed;
  std::vector<std::size_t> page_sizes;
  for_each_drawn(scene, [&](const auto& geometry) {
    if (!packed.index.emplace(geometry.get(), packed.entries.size()).second) return;
    if (page_sizes.empty() || page_sizes.back() >= page_bytes) page_sizes.push_back(16);
    lay_out(packed.entries.emplace_back(geometry, page_sizes.size() - 1), page_sizes.back());
  });
  const std::vector<Pages> pages(page_sizes.begin(), page_sizes.end());
  parallel_for(packed.entries.size(), [&](std::size_t i) {
    Entry& entry = packed.entries[i];
    entry.centre = far_centre(*entry.source);
    Writer(entry, pages[entry.page].bytes().data()).write();
  });
  for (const Pages& page : pages) packed.pages.push_back(page.blob());
  return packed;
}

}  // namespace tripod::render
