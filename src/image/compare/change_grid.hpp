#pragma once

#include <algorithm>
#include <array>

#include "tripod/compare.hpp"

// The one pass over two images' pixels. Every verdict is drawn from the small summary that it leaves.
namespace tripod::image {

/// What changed in an 8x8 block. Bit 8y + x of a mask is pixel (x, y).
struct Cell {
  static constexpr std::uint32_t side = 8;

  std::uint64_t changed = 0;
  std::uint64_t outliers = 0;
  float max_delta = 0;
  float total_delta = 0;         ///< The sum of each pixel's largest delta.
  float colour_delta = 0;        ///< The sum of red's, green's and blue's deltas.
  std::array<float, 3> drift{};  ///< Each colour's summed signed change, outliers apart.
};

/// Sums are over red, green and blue.
struct Totals {
  std::uint64_t compared = 0;
  std::uint64_t changed = 0;
  std::uint64_t outliers = 0;
  double max_delta = 0;
  double absolute = 0;
  double signed_sum = 0;
  double squares = 0;

  double samples() const { return 3 * static_cast<double>(compared); }
  double mean_delta() const { return absolute / samples(); }
};

struct ChangeGrid {
  std::size_t columns = 0;
  std::size_t rows = 0;
  std::vector<Cell> cells;
  Totals totals;
  Image deltas;    ///< Only with keep_maps.
  Image compared;  ///< Only with flip: 1 for each pixel that the options select.

  /// Visits the cells of a square, as far as it lies inside the grid.
  template <class Visit>
  void visit_square(std::size_t column, std::size_t row, std::size_t size, Visit visit) const {
    for (std::size_t y = row; y < std::min(rows, row + size); ++y) {
      for (std::size_t x = column; x < std::min(columns, column + size); ++x) visit(cells[y * columns + x]);
    }
  }
};

/// The images must be of one size.
ChangeGrid measure_changes(const ImageView& before, const ImageView& after, const CompareOptions& options);

/// Joins touching cells that hold outliers or, if none does, changes. The greatest total change comes first.
std::vector<ChangedRegion> changed_regions(const ChangeGrid& grid);

}  // namespace tripod::image
