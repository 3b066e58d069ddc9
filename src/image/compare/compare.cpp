#include "tripod/compare.hpp"

#include <bit>
#include <cmath>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "image/compare/change_grid.hpp"
#include "image/compare/flip.hpp"
#include "image/pixels.hpp"

namespace tripod {
namespace {

using image::Cell;
using image::ChangeGrid;

/// Windows are 2x2 cells and overlap by half, so one of them holds 81 or more pixels of any 10x10 square.
void find_worst_windows(const ChangeGrid& grid, Comparison& result) {
  constexpr double window_pixels = 4 * Cell::side * Cell::side;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    for (std::size_t column = 0; column < grid.columns; ++column) {
      std::uint32_t outliers = 0;
      std::array<double, 3> drift{};
      grid.visit_square(column, row, 2, [&](const Cell& cell) {
        if (cell.outliers != 0) outliers += std::popcount(cell.outliers);
        for (std::size_t c = 0; c < 3; ++c) drift[c] += cell.drift[c];
      });
      result.worst_cluster = std::max(result.worst_cluster, outliers);
      for (const double sum : drift) result.worst_drift = std::max(result.worst_drift, std::abs(sum) / window_pixels);
    }
  }
}

double psnr_of(double mean_square) {
  constexpr double decibels_per_doubling = 3.010299956639812;
  return mean_square == 0 ? INFINITY : decibels_per_doubling * portable::log2(255 * 255 / mean_square);
}

double masked_mean(const Image& values, const Image& mask, std::uint64_t count) {
  const std::span<const float> samples = values.samples<float>();
  double sum = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) sum += mask.data[i] == std::byte{} ? 0 : samples[i];
  return sum / static_cast<double>(count);
}

std::vector<std::string> failures_of(const Comparison& result, const Tolerance& limit) {
  std::vector<std::string> failures;
  const double share = static_cast<double>(result.outliers) / static_cast<double>(result.compared_pixels);
  if (share > limit.share) {
    failures.push_back(formatted("{} of {} pixels ({:.3g}%) changed{}{}", result.outliers, result.compared_pixels,
                                 100 * share, limit.channel > 0 ? formatted(" by more than {}", limit.channel) : "",
                                 limit.share > 0 ? formatted("; the limit is {:g}%", 100 * limit.share) : ""));
  }
  const auto check = [&](std::string_view what, double value, double allowed) {
    if (value > allowed) failures.push_back(formatted("{} is {:.4g}; the limit is {}", what, value, allowed));
  };
  check("the mean delta", result.mean_delta, limit.mean);
  check("the largest cluster of outliers in a 16x16 window", result.worst_cluster, limit.cluster);
  check("the largest drift of a 16x16 window", result.worst_drift, limit.drift);
  return failures;
}

}  // namespace

Comparison compare_images(const ImageView& before, const ImageView& after, const CompareOptions& options) {
  if (const auto mismatch = image::size_mismatch(before.shape, after.shape)) {
    return {.failures = {*mismatch}, .same_size = false};
  }
  ChangeGrid grid = image::measure_changes(before, after, options);
  const image::Totals& totals = grid.totals;
  if (totals.compared == 0) fail("the {} leaves no pixel to compare", options.band ? "band" : "mask");

  Comparison result{.compared_pixels = totals.compared,
                    .changed_pixels = totals.changed,
                    .outliers = totals.outliers,
                    .max_delta = totals.max_delta,
                    .mean_delta = totals.mean_delta(),
                    .mean_change = totals.signed_sum / totals.samples(),
                    .psnr = psnr_of(totals.squares / totals.samples()),
                    .deltas = std::move(grid.deltas)};
  if (totals.changed > 0) {
    find_worst_windows(grid, result);
    result.regions = image::changed_regions(grid);
    result.region_count = result.regions.size();
    result.regions.resize(std::min(result.region_count, options.max_regions));
  }
  if (options.flip) {
    Image errors = image::flip_errors(before, after, options.pixels_per_degree);
    result.flip_mean = masked_mean(errors, grid.compared, totals.compared);
    if (options.keep_maps) result.flip_errors = std::move(errors);
  }
  result.failures = failures_of(result, options.tolerance);
  return result;
}

std::pair<Image, Image> load_image_pair(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::pair<Image, Image> images;
  parallel_for(2,
               [&](std::size_t i) { (i == 0 ? images.first : images.second) = load_image(i == 0 ? first : second); });
  return images;
}

}  // namespace tripod
