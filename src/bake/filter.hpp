#pragma once

#include "bake/paths.hpp"

namespace tripod::bake {

/// Averages each estimate with those of nearby sites that face the same way and are in sight, over just enough of them
/// to hide its noise; so more paths give a sharper bake. It works in space, and so carries across charts' edges.
class NoiseFilter {
 public:
  NoiseFilter(std::span<const Gathered> sites, float texel_size, const Tracer& tracer);

  Gathered filtered(std::size_t index) const;

 private:
  struct Entry {
    std::uint64_t cell;
    vec3 position;
    vec3 normal;
    float buried;
    std::uint32_t site;
  };
  struct Neighbour {
    const Gathered* site;
    float squared_texels;  ///< How far away.
    float likeness;
  };

  glm::ivec3 cell_of(vec3 position) const;
  float likeness(const Gathered& site, const Entry& other) const;
  std::vector<Neighbour> neighbours_of(const Gathered& site) const;

  std::span<const Gathered> sites_;
  float texel_size_;
  const Tracer& tracer_;
  std::vector<Entry> grid_;  ///< Sorted by cell.
};

}  // namespace tripod::bake
