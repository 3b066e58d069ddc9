#pragma once

#include "bake/flat.hpp"

namespace tripod::bake {

/// Triangles of one part, laid flat without overlap.
struct Chart {
  std::vector<std::uint32_t> triangles;
  std::vector<Flat> flats;  ///< One for each, from 0 to `extent`, at about their true size.
  vec2 extent{0};           ///< At least as wide as high.
};

struct Unwrapping {
  std::vector<Chart> charts;  ///< Of every triangle that has an area.
  bool from_second_uvs = false;
};

/// The charts are the islands of the second UV set, unless that is missing, folds over itself or starves some of the
/// surface. Otherwise they are regions that face roughly one way, projected along it. Either kind ends at creases.
Unwrapping unwrap(const Surfaces& surfaces, const Part& part);

}  // namespace tripod::bake
