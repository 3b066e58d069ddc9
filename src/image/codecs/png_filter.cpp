#include "image/codecs/png_filter.hpp"

#include <emmintrin.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "base/error.hpp"
#include "image/simd.hpp"

namespace tripod::image::png {
namespace {

using I16x8 [[gnu::vector_size(16)]] = short;

/// The processor's average rounds up and PNG's rounds down; on complements they agree.
U8x16 average_rounding_up(U8x16 a, U8x16 b) {
  return std::bit_cast<U8x16>(_mm_avg_epu8(std::bit_cast<__m128i>(a), std::bit_cast<__m128i>(b)));
}

I16x8 load_widened(const std::uint8_t* bytes) {
  return std::bit_cast<I16x8>(_mm_unpacklo_epi8(_mm_loadu_si64(bytes), _mm_setzero_si128()));
}

// In these, each pixel depends on the one before. So a vector holds one pixel, its other lanes are ignored, and speed
// is decided by how few operations lie between one `left` and the next.

void undo_sub(RowLayout layout, const std::uint8_t* residuals, std::uint8_t* row) {
  U8x16 left{};
  for (std::size_t i = 0; i < layout.size; i += layout.pixel_size) {
    left += load_unaligned<U8x16>(residuals + i);
    store_unaligned(row + i, left);
  }
}

void undo_average(RowLayout layout, const std::uint8_t* residuals, const std::uint8_t* above, std::uint8_t* row) {
  U8x16 not_left = ~U8x16{};
  for (std::size_t i = 0; i < layout.size; i += layout.pixel_size) {
    not_left = average_rounding_up(not_left, ~load_unaligned<U8x16>(above + i)) - load_unaligned<U8x16>(residuals + i);
    store_unaligned(row + i, ~not_left);
  }
}

/// Paeth predicts whichever of left, above and corner is nearest to left + above - corner. That is the corner if it
/// lies in the middle third between the other two, and otherwise the one of them that is further from it.
TRIPOD_VECTORISED void undo_paeth(RowLayout layout, const std::uint8_t* residuals, const std::uint8_t* above,
                                  std::uint8_t* row) {
  I16x8 left{};
  I16x8 corner{};
  for (std::size_t i = 0; i < layout.size; i += layout.pixel_size) {
    const I16x8 up = load_widened(above + i);
    const I16x8 low = left < up ? left : up;
    const I16x8 high = left < up ? up : left;
    const I16x8 stretched = corner * 3 - up - left;  // The corner, with the middle third stretched to [low, high].
    const I16x8 prediction = stretched > low ? (high > stretched ? corner : low) : high;
    const __m128i sum =
        _mm_add_epi8(std::bit_cast<__m128i>(prediction), std::bit_cast<__m128i>(load_widened(residuals + i)));
    _mm_storeu_si64(row + i, _mm_packus_epi16(sum, sum));
    left = std::bit_cast<I16x8>(sum);
    corner = up;
  }
}

}  // namespace

// On renders, Average compresses within a few percent of the best filter for each row, and is far quicker to undo.
void filter_row(const RowLayout& layout, const std::uint8_t* row, const std::uint8_t* above, std::uint8_t* out) {
  const auto [size, pixel_size] = layout;
  *out++ = static_cast<std::uint8_t>(Filter::average);
  for (std::size_t i = 0; i < size; i += sizeof(U8x16)) {
    const U8x16 prediction =
        ~average_rounding_up(~load_unaligned<U8x16>(row + i - pixel_size), ~load_unaligned<U8x16>(above + i));
    store_unaligned(out + i, load_unaligned<U8x16>(row + i) - prediction);
  }
}

void unfilter_row(const RowLayout& layout, const std::uint8_t* filtered, const std::uint8_t* above, std::uint8_t* row) {
  const std::uint8_t* residuals = filtered + 1;
  switch (Filter{*filtered}) {
    case Filter::none: std::copy_n(residuals, layout.size, row); return;
    case Filter::sub: return undo_sub(layout, residuals, row);
    case Filter::up: std::transform(residuals, residuals + layout.size, above, row, std::plus{}); return;
    case Filter::average: return undo_average(layout, residuals, above, row);
    case Filter::paeth: return undo_paeth(layout, residuals, above, row);
  }
  fail("the PNG is corrupt: there is no row filter {}", *filtered);
}

}  // namespace tripod::image::png
