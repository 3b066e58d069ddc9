#include "image/statistics.hpp"

#include <emmintrin.h>

#include <bit>
#include <cmath>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "image/compare/change_grid.hpp"
#include "image/levels.hpp"
#include "image/pixels.hpp"
#include "image/simd.hpp"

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

namespace {

constexpr std::uint32_t tile = 32;

/// The sum of the changes of red, green and blue along a run of RGBA8 pixels. Colour under zero alpha does not count.
std::uint32_t colour_delta(const std::uint8_t* before, const std::uint8_t* after, std::size_t pixels) {
  using Pixels [[gnu::vector_size(16)]] = std::uint32_t;
  std::uint32_t sum = 0;
  const auto add = [&](Pixels a, Pixels b) {
    const auto shown = std::bit_cast<Pixels>((a >> 24 != 0) & (b >> 24 != 0) & 0xFFFFFF);
    const auto halves =
        std::bit_cast<Pixels>(_mm_sad_epu8(std::bit_cast<__m128i>(a & shown), std::bit_cast<__m128i>(b & shown)));
    sum += halves[0] + halves[2];
  };
  std::size_t x = 0;
  for (; x + 4 <= pixels; x += 4) add(load_unaligned<Pixels>(before + 4 * x), load_unaligned<Pixels>(after + 4 * x));
  for (; x < pixels; ++x)
    add(Pixels{load_unaligned<std::uint32_t>(before + 4 * x)}, Pixels{load_unaligned<std::uint32_t>(after + 4 * x)});
  return sum;
}

/// The same over each tile of the band that starts at row `top`. Every frame of a strip comes through here, and a full
/// comparison costs as much as its PNG.
std::vector<std::uint32_t> band_deltas(const ImageView& before, const ImageView& after, std::uint32_t top) {
  const std::uint32_t width = before.shape.width;
  std::vector<std::uint32_t> sums((width + tile - 1) / tile);
  for (std::size_t y = top; y < std::min(top + tile, before.shape.height); ++y) {
    const auto *old_row = row_of<std::uint8_t>(before, y), *new_row = row_of<std::uint8_t>(after, y);
    for (std::size_t x = 0; x < width; x += tile)
      sums[x / tile] += colour_delta(old_row + 4 * x, new_row + 4 * x, std::min<std::size_t>(tile, width - x));
  }
  return sums;
}

double colour_delta(const ChangeGrid& grid, const Rect& box) {
  double sum = 0;
  grid.visit_square(box.x / Cell::side, box.y / Cell::side, tile / Cell::side,
                    [&](const Cell& cell) { sum += cell.colour_delta; });
  return sum;
}

}  // namespace

FrameChange frame_change(const ImageView& before, const ImageView& after) {
  if (const auto mismatch = size_mismatch(before.shape, after.shape)) fail("{}", *mismatch);
  const bool rgba8 = before.shape == after.shape && before.shape.channels == 4 && before.shape.type == SampleType::u8;
  const std::optional<ChangeGrid> grid = rgba8 ? std::nullopt : std::optional(measure_changes(before, after, {}));
  FrameChange change;
  double total = 0;
  for (std::uint32_t y = 0; y < before.shape.height; y += tile) {
    const std::vector<std::uint32_t> band = grid ? std::vector<std::uint32_t>() : band_deltas(before, after, y);
    for (std::uint32_t x = 0; x < before.shape.width; x += tile) {
      const Rect box{x, y, std::min(tile, before.shape.width - x), std::min(tile, before.shape.height - y)};
      const double sum = grid ? colour_delta(*grid, box) : band[x / tile];
      const double mean = sum / (3.0 * box.width * box.height);
      if (mean > change.worst_tile) change = {0, mean, box};
      total += sum;
    }
  }
  change.mean = total / (3.0 * static_cast<double>(before.shape.pixel_count()));
  return change;
}

}  // namespace tripod::image
