#pragma once

#include "bake/atlas.hpp"

namespace tripod::bake {

/// A noisy estimate of the irradiance everywhere, which can be read at any spot.
class Sketch {
 public:
  /// Black at first.
  Sketch(const Atlas& atlas, std::size_t triangles)
      : width_(atlas.size.x), texels_(width_ * atlas.size.y + 1), flats_(2 * triangles, off_the_atlas(atlas)) {
    for (const Tile& tile : atlas.tiles) {
      for (std::size_t i = 0; i < tile.chart->flats.size(); ++i)
        flats_[2 * tile.chart->triangles[i] + tile.back] = tile.placed(i);
    }
  }

  vec3& texel(glm::ivec2 place) { return texels_[place.y * width_ + place.x]; }

  vec3 at(Spot spot, bool back) const {
    const glm::ivec2 place = mix_corners(flats_[2 * spot.triangle + back], spot.weights) + 0.5F;
    return texels_[place.y * width_ + place.x];
  }

 private:
  static Flat off_the_atlas(const Atlas& atlas) {
    const vec2 place(0, atlas.size.y);
    return {place, place, place};
  }

  std::size_t width_;
  std::vector<vec3> texels_;
  std::vector<Flat> flats_;  ///< Each triangle's front and back.
};

}  // namespace tripod::bake
