#include "image/statistics.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "image/compare/change_grid.hpp"
#include "image/levels.hpp"
#include "image/pixels.hpp"

namespace tripod::image {
namespace {

struct Tally {
  double sum = 0;
  std::uint64_t count = 0;
};

/// The summed brightness and the number of the pixels that `accept` takes.
template <class Accept>
Tally tally(const ImageView& image, const std::optional<Rect>& region, Accept accept) {
  const Rect rect = checked_region(image, region);
  constexpr std::size_t rows_per_task = 32;
  std::vector<Tally> parts(rect.height / rows_per_task + 1);
  parallel_ranges(rect.height, rows_per_task, [&](std::size_t begin, std::size_t end) {
    std::vector<Rgba<double>> row(rect.width);
    Tally part;
    for (std::size_t y = begin; y < end; ++y) {
      read_levels(image, rect.x, rect.y + y, row);
      for (const Rgba<double>& pixel : row) {
        if (accept(pixel)) part = {part.sum + brightness(pixel), part.count + 1};
      }
    }
    parts[begin / rows_per_task] = part;
  });
  Tally total;
  for (const Tally& part : parts) total = {total.sum + part.sum, total.count + part.count};
  return total;
}

}  // namespace

double mean_level(const ImageView& image, const std::optional<Rect>& region) {
  const Tally finite = tally(image, region, [](const Rgba<double>& pixel) { return std::isfinite(brightness(pixel)); });
  return finite.sum / static_cast<double>(finite.count);
}

std::uint64_t band_count(const ImageView& image, const Band& band, const std::optional<Rect>& region) {
  return tally(image, region, [&](const Rgba<double>& pixel) { return is_in_band(pixel, band); }).count;
}

FrameChange frame_change(const ImageView& before, const ImageView& after) {
  if (const auto mismatch = size_mismatch(before.shape, after.shape)) fail("{}", *mismatch);
  constexpr std::uint32_t tile = 32;
  const ChangeGrid grid = measure_changes(before, after, {});
  FrameChange change{.mean = grid.totals.mean_delta()};
  for (std::uint32_t y = 0; y < before.shape.height; y += tile) {
    for (std::uint32_t x = 0; x < before.shape.width; x += tile) {
      const Rect box{x, y, std::min(tile, before.shape.width - x), std::min(tile, before.shape.height - y)};
      double sum = 0;
      grid.visit_square(x / Cell::side, y / Cell::side, tile / Cell::side,
                        [&](const Cell& cell) { sum += cell.colour_delta; });
      const double mean = sum / (3.0 * box.width * box.height);
      if (mean > change.worst_tile) change = {change.mean, mean, box};
    }
  }
  return change;
}

}  // namespace tripod::image
