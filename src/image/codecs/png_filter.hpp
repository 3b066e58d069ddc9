#pragma once

#include <cstddef>
#include <cstdint>

// PNG stores each byte as its difference from a prediction, made from the pixels to the left and above.
namespace tripod::image::png {

enum class Filter : std::uint8_t { none, sub, up, average, paeth };

/// Every row given to these functions has this many bytes to spare on either side. Those before a row of pixels are 0.
inline constexpr std::size_t row_margin = 32;

struct RowLayout {
  std::size_t size;        ///< In bytes, without the filter's byte.
  std::size_t pixel_size;  ///< Rounded up to a byte.
};

/// Writes a filter's byte and then the row's residuals: 1 + size bytes.
void filter_row(const RowLayout& layout, const std::uint8_t* row, const std::uint8_t* above, std::uint8_t* out);

/// The inverse.
void unfilter_row(const RowLayout& layout, const std::uint8_t* filtered, const std::uint8_t* above, std::uint8_t* row);

}  // namespace tripod::image::png
