#include "bake/atlas.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace tripod::bake {
namespace {

int texels_across(float length) { return length < 0.7F ? 1 : static_cast<int>(std::min(length, 1e6F) + 1.5F); }

/// Fills shelves, tallest tiles first, and returns whether all fit. Shorter tiles stack within a shelf's height.
bool shelve(Atlas& atlas, int side, float texel_size) {
  atlas.texel_size = texel_size;
  atlas.size = {side, 0};
  glm::ivec2 cursor(0);
  int shelf = 0, column_end = 0;
  for (Tile& tile : atlas.tiles) {
    tile.size = {texels_across(tile.chart->extent.x / texel_size), texels_across(tile.chart->extent.y / texel_size)};
    if (cursor.y + tile.size.y > atlas.size.y) cursor = {column_end, shelf};
    if (cursor.x + tile.size.x > side || atlas.size.y == 0) {
      shelf = atlas.size.y;
      atlas.size.y += tile.size.y;
      cursor = {column_end = 0, shelf};
    }
    if (tile.size.x > side || atlas.size.y > side) return false;
    tile.origin = cursor;
    cursor.y += tile.size.y;
    column_end = std::max(column_end, cursor.x + tile.size.x);
  }
  return true;
}

}  // namespace

Atlas pack(std::vector<Tile> tiles, int side) {
  std::ranges::stable_sort(tiles, std::greater(), [](const Tile& tile) { return tile.chart->extent.y; });
  Atlas atlas{.tiles = std::move(tiles)};
  float fine = 1e-9F, coarse = 1e4F;
  if (!shelve(atlas, side, coarse)) {
    fail("the scene's {} charts need more than {}x{} texels; raise --resolution", atlas.tiles.size(), side, side);
  }
  while (coarse > fine * 1.002F) {
    const float between = std::sqrt(fine * coarse);
    (shelve(atlas, side, between) ? coarse : fine) = between;
  }
  shelve(atlas, side, coarse);
  return atlas;
}

}  // namespace tripod::bake
