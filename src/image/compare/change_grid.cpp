#include "image/compare/change_grid.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "image/levels.hpp"
#include "image/pixels.hpp"

namespace tripod::image {
namespace {

/// `Number` is int for 8-bit images, which is much quicker, and double for the rest.
template <class Number>
struct PixelChange {
  Rgba<Number> signed_deltas{};
  bool unbounded = false;  ///< Past every channel limit.
};

PixelChange<int> change_between(const Rgba<std::uint8_t>& a, const Rgba<std::uint8_t>& b, Reading) {
  if (a[3] == 0 || b[3] == 0) return {{0, 0, 0, b[3] - a[3]}};
  return {{b[0] - a[0], b[1] - a[1], b[2] - a[2], b[3] - a[3]}};
}

PixelChange<double> change_between(const Rgba<double>& a, const Rgba<double>& b, Reading reading) {
  PixelChange<double> change;
  const bool hidden = reading != Reading::numbers && (a[3] == 0 || b[3] == 0);
  for (std::size_t c = hidden ? 3 : 0; c < 4; ++c) {
    if (a[c] == b[c] || (std::isnan(a[c]) && std::isnan(b[c]))) continue;
    const double delta = b[c] - a[c];
    const bool has_distance = reading != Reading::numbers && std::isfinite(delta);
    change.signed_deltas[c] = has_distance ? delta : delta < 0 ? -255 : 255;
    change.unbounded = change.unbounded || !has_distance;
  }
  return change;
}

Reading reading_for(SampleType first, SampleType second) {
  if (first == SampleType::u32 || second == SampleType::u32) return Reading::numbers;
  return first == SampleType::f32 || second == SampleType::f32 ? Reading::float_levels : Reading::levels;
}

void add(Totals& totals, const Totals& part) {
  totals.compared += part.compared;
  totals.changed += part.changed;
  totals.outliers += part.outliers;
  totals.max_delta = std::max(totals.max_delta, part.max_delta);
  totals.absolute += part.absolute;
  totals.signed_sum += part.signed_sum;
  totals.squares += part.squares;
}

struct Job {
  const ImageView& before;
  const ImageView& after;
  const CompareOptions& options;
  Rect region;
  Reading reading;
  ChangeGrid& grid;
};

/// Compares rows within the region. Scanners that share a grid must be given different rows of cells.
template <class Sample>
class RowScanner {
 public:
  explicit RowScanner(const Job& job)
      : job_(job), before_(job.region.width), after_(job.region.width), selected_(job.region.width, 1) {}

  Totals scan(std::size_t y) {
    const bool same = job_.before.shape == job_.after.shape &&
                      std::memcmp(stored(job_.before, y).data.data(), stored(job_.after, y).data.data(),
                                  stored(job_.before, y).data.size()) == 0;
    if (!same || job_.options.band) {
      read(job_.before, y, before_);
      read(job_.after, y, after_);
    }
    Totals totals{.compared = select(y)};
    const Rect& region = job_.region;
    for (std::size_t i = 0; !same && i < region.width;) {
      const std::size_t count = std::min(Cell::side - (region.x + i) % Cell::side, region.width - i);
      if (std::memcmp(&before_[i], &after_[i], count * sizeof(Rgba<Sample>)) != 0) scan_run(i, count, y, totals);
      i += count;
    }
    return totals;
  }

 private:
  using Number = decltype(Sample{} - Sample{});

  ImageView stored(const ImageView& image, std::size_t y) const {
    return row_view(image, job_.region.x, y, job_.region.width);
  }

  void read(const ImageView& image, std::size_t y, std::span<Rgba<Sample>> out) const {
    if constexpr (std::is_integral_v<Sample>) {
      convert_to_rgba8(stored(image, y), std::as_writable_bytes(out));
    } else {
      read_levels(image, job_.region.x, y, out, job_.reading);
    }
  }

  /// Marks the pixels that the mask and the band leave, and counts them.
  std::size_t select(std::size_t y) {
    const auto& [mask, band] = std::tie(job_.options.mask, job_.options.band);
    if (mask) {
      mask_.resize(selected_.size());
      read_levels(*mask, job_.region.x, y, mask_);
    }
    std::size_t count = selected_.size();
    for (std::size_t i = 0; (mask || band) && i < selected_.size(); ++i) {
      selected_[i] = (!mask || (brightness(mask_[i]) != 0 && mask_[i][3] != 0)) &&
                     (!band || is_in_band(before_[i], *band) || is_in_band(after_[i], *band));
      count -= 1 - selected_[i];
    }
    if (job_.options.flip) std::ranges::copy(selected_, map_row(job_.grid.compared, y));
    return count;
  }

  std::uint8_t* map_row(Image& map, std::size_t y) const {
    return &map.samples<std::uint8_t>()[y * map.shape.width + job_.region.x];
  }

  /// The pixels of one row of one cell.
  void scan_run(std::size_t first, std::size_t count, std::size_t y, Totals& totals) {
    const std::size_t x = job_.region.x + first;
    std::uint8_t* deltas = job_.options.keep_maps ? map_row(job_.grid.deltas, y) : nullptr;
    const double limit = job_.options.tolerance.channel;
    std::uint64_t changed = 0, outliers = 0;
    Number max_delta{}, total_delta{}, absolute{}, signed_sum{}, squares{};
    std::array<Number, 3> drift{};
    for (std::size_t i = first; i < first + count; ++i) {
      if (!selected_[i]) continue;
      const auto [signed_deltas, unbounded] = change_between(before_[i], after_[i], job_.reading);
      const auto [r, g, b, a] = signed_deltas;
      const Number delta = std::max(std::max(std::abs(r), std::abs(g)), std::max(std::abs(b), std::abs(a)));
      const bool is_outlier = unbounded || delta > limit;
      changed |= std::uint64_t{delta > 0} << (i - first);
      outliers |= std::uint64_t{is_outlier} << (i - first);
      max_delta = std::max(max_delta, delta);
      total_delta += delta;
      absolute += std::abs(r) + std::abs(g) + std::abs(b);
      signed_sum += r + g + b;
      squares += r * r + g * g + b * b;
      drift = {drift[0] + r * !is_outlier, drift[1] + g * !is_outlier, drift[2] + b * !is_outlier};
      if (deltas) deltas[i] = round_up(delta);
    }

    Cell& cell = job_.grid.cells[y / Cell::side * job_.grid.columns + x / Cell::side];
    const std::size_t first_bit = y % Cell::side * Cell::side + x % Cell::side;
    cell.changed |= changed << first_bit;
    cell.outliers |= outliers << first_bit;
    cell.max_delta = std::max<float>(cell.max_delta, max_delta);
    cell.total_delta += total_delta;
    cell.colour_delta += absolute;
    for (std::size_t c = 0; c < 3; ++c) cell.drift[c] += drift[c];
    add(totals, {.changed = static_cast<std::uint64_t>(std::popcount(changed)),
                 .outliers = static_cast<std::uint64_t>(std::popcount(outliers)),
                 .max_delta = static_cast<double>(max_delta),
                 .absolute = static_cast<double>(absolute),
                 .signed_sum = static_cast<double>(signed_sum),
                 .squares = static_cast<double>(squares)});
  }

  static std::uint8_t round_up(int delta) { return delta; }
  static std::uint8_t round_up(double delta) { return static_cast<std::uint8_t>(std::ceil(std::min(delta, 255.0))); }

  const Job& job_;
  std::vector<Rgba<Sample>> before_;
  std::vector<Rgba<Sample>> after_;
  std::vector<Rgba<double>> mask_;
  std::vector<std::uint8_t> selected_;
};

template <class Sample>
Totals scan_rows(const Job& job) {
  constexpr std::size_t rows_per_task = 4 * Cell::side;
  const std::size_t bottom = job.region.y + job.region.height;
  std::vector<Totals> parts(bottom / rows_per_task + 1);
  parallel_ranges(bottom, rows_per_task, [&](std::size_t begin, std::size_t end) {
    RowScanner<Sample> scanner(job);
    for (std::size_t y = std::max<std::size_t>(begin, job.region.y); y < end; ++y) {
      add(parts[begin / rows_per_task], scanner.scan(y));
    }
  });
  Totals totals;
  for (const Totals& part : parts) add(totals, part);
  return totals;
}

}  // namespace

ChangeGrid measure_changes(const ImageView& before, const ImageView& after, const CompareOptions& options) {
  const Rect region = checked_region(before, options.region);
  check_view(after);
  if (options.mask) {
    check_view(*options.mask);
    if (const auto mismatch = size_mismatch(options.mask->shape, before.shape)) fail("mask and image: {}", *mismatch);
  }
  const ImageShape map_shape{before.shape.width, before.shape.height, 1};
  ChangeGrid grid{.columns = (map_shape.width + Cell::side - 1) / Cell::side,
                  .rows = (map_shape.height + Cell::side - 1) / Cell::side};
  grid.cells.resize(grid.columns * grid.rows);
  if (options.keep_maps) grid.deltas = blank_image(map_shape);
  if (options.flip) grid.compared = blank_image(map_shape);

  const Job job{before, after, options, region, reading_for(before.shape.type, after.shape.type), grid};
  const bool both_8_bit = before.shape.type == SampleType::u8 && after.shape.type == SampleType::u8;
  grid.totals = both_8_bit ? scan_rows<std::uint8_t>(job) : scan_rows<double>(job);
  return grid;
}

}  // namespace tripod::image
