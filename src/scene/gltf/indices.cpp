#include "scene/gltf/indices.hpp"

#include <algorithm>

namespace tripod::scene::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

Indices unroll_lines(const Indices& strip, bool closed) {
  Indices list;
  for (std::size_t i = 1; i < strip.size(); ++i) list.insert(list.end(), {strip[i - 1], strip[i]});
  if (closed && strip.size() > 1) list.insert(list.end(), {strip.back(), strip.front()});
  return list;
}

Indices unroll_triangles(const Indices& strip, bool fan) {
  Indices list;
  for (std::size_t i = 0; i + 2 < strip.size(); ++i) {
    if (fan) {
      list.insert(list.end(), {strip[i + 1], strip[i + 2], strip[0]});
    } else {
      list.insert(list.end(), {strip[i], strip[i + 1 + i % 2], strip[i + 2 - i % 2]});
    }
  }
  return list;
}

Indices compact_by_sorting(Indices& indices) {
  Indices used = indices;
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (std::uint32_t& index : indices) index = std::ranges::lower_bound(used, index) - used.begin();
  return used;
}

Indices compact_by_marking(Indices& indices, std::size_t vertex_count) {
  std::vector<std::uint8_t> is_used(vertex_count);
  std::uint8_t* marks = is_used.data();
  for (const std::uint32_t index : indices) marks[index] = 1;
  if (!std::ranges::contains(is_used, 0)) return {};

  Indices used;
  Indices renumbered(vertex_count);
  for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
    renumbered[vertex] = used.size();
    if (is_used[vertex]) used.push_back(vertex);
  }
  for (std::uint32_t& index : indices) index = renumbered[index];
  return used;
}

}  // namespace

Mode read_mode(Json primitive) {
  const std::uint64_t mode = primitive["mode"].integer_or(std::uint64_t(Mode::triangles));
  if (mode > std::uint64_t(Mode::triangle_fan)) primitive["mode"].refuse("must be from 0 to 6, and is {}", mode);
  return static_cast<Mode>(mode);
}

Topology topology_of(Mode mode) {
  return mode == Mode::points ? Topology::points : mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

bool unroll(Mode mode, Indices& indices) {
  if (mode == Mode::line_loop || mode == Mode::line_strip) indices = unroll_lines(indices, mode == Mode::line_loop);
  if (mode > Mode::triangles) indices = unroll_triangles(indices, mode == Mode::triangle_fan);
  const std::size_t left_over = indices.size() % corners_of(topology_of(mode));
  indices.resize(indices.size() - left_over);
  return left_over == 0;
}

Indices compact(Indices& indices, std::size_t vertex_count) {
  return indices.size() * 16 < vertex_count ? compact_by_sorting(indices) : compact_by_marking(indices, vertex_count);
}

}  // namespace tripod::scene::gltf
