#include "image/codecs/png_filter.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "image/simd.hpp"

namespace tripod::image::png {
namespace {

// These work on vectors of bytes, and never need a ninth bit.

template <class V>
[[gnu::always_inline]] inline V average(V a, V b) {
  return (a & b) + ((a ^ b) >> 1);
}

/// Whichever of left, above and corner is nearest to left + above - corner, ties going in that order.
template <class V>
[[gnu::always_inline]] inline V paeth(V left, V above, V corner) {
  const V low = left < above ? left : above;
  const V high = left < above ? above : left;
  // With the corner outside [low, high] the far end wins. Inside, so it does if the corner is in an outer third.
  const V inside = corner < low ? low : corner > high ? high : corner;
  const V from_low = inside - low;
  const V from_high = high - inside;
  return from_low <= from_high >> 1 ? high : from_high <= from_low >> 1 ? low : corner;
}

/// Each pixel depends on the one before, so a vector holds one pixel and its other lanes are ignored.
template <class Predict>
[[gnu::always_inline]] inline void add_predictions(RowLayout layout, const std::uint8_t* residuals,
                                                   const std::uint8_t* above, std::uint8_t* row, Predict predict) {
  U8x16 left{};
  U8x16 corner{};
  for (std::size_t i = 0; i < layout.size; i += layout.pixel_size) {
    const auto up = load_unaligned<U8x16>(above + i);
    left = load_unaligned<U8x16>(residuals + i) + predict(left, up, corner);
    corner = up;
    store_unaligned(row + i, left);
  }
}

}  // namespace

TRIPOD_VECTORISED void filter_row(const RowLayout& layout, const std::uint8_t* row, const std::uint8_t* above,
                                  std::uint8_t* out) {
  const auto [size, pixel_size] = layout;
  *out++ = static_cast<std::uint8_t>(Filter::paeth);
  for (std::size_t i = 0; i < size; i += sizeof(U8x16)) {
    const U8x16 prediction = paeth(load_unaligned<U8x16>(row + i - pixel_size), load_unaligned<U8x16>(above + i),
                                   load_unaligned<U8x16>(above + i - pixel_size));
    store_unaligned(out + i, load_unaligned<U8x16>(row + i) - prediction);
  }
}

TRIPOD_VECTORISED void unfilter_row(const RowLayout& layout, const std::uint8_t* filtered, const std::uint8_t* above,
                                    std::uint8_t* row) {
  const std::uint8_t* residuals = filtered + 1;
  switch (Filter{*filtered}) {
    case Filter::none: std::copy_n(residuals, layout.size, row); return;
    case Filter::sub: return add_predictions(layout, residuals, above, row, [](U8x16 a, U8x16, U8x16) { return a; });
    case Filter::up:
      return add_predictions({layout.size, sizeof(U8x16)}, residuals, above, row,
                             [](U8x16, U8x16 b, U8x16) { return b; });
    case Filter::average:
      return add_predictions(layout, residuals, above, row, [](U8x16 a, U8x16 b, U8x16) { return average(a, b); });
    case Filter::paeth:
      return add_predictions(layout, residuals, above, row, [](U8x16 a, U8x16 b, U8x16 c) { return paeth(a, b, c); });
  }
  fail("the PNG is corrupt: there is no row filter {}", *filtered);
}

}  // namespace tripod::image::png
