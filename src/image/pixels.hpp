#pragma once

#include <optional>
#include <string_view>

#include "tripod/image.hpp"

namespace tripod::image {

/// Refuses a size that is empty or past the limits.
void check_size(std::uint64_t width, std::uint64_t height);

/// Refuses a view whose shape is impossible or does not match its data.
void check_view(const ImageView& image);

/// A sentence that gives both sizes, if they differ.
std::optional<std::string> size_mismatch(const ImageShape& first, const ImageShape& second);

/// An image of zeros, once its size has been checked.
Image blank_image(const ImageShape& shape);

std::string_view name_of(SampleType type);

inline bool has_alpha(const ImageShape& shape) { return shape.channels % 2 == 0; }
inline std::size_t row_size(const ImageShape& shape) { return shape.sample_size() * shape.channels * shape.width; }

template <class T>
const T* row_of(const ImageView& image, std::size_t y) {
  return reinterpret_cast<const T*>(image.data.data() + y * row_size(image.shape));
}

/// `width` pixels of row `y`, from column `x` on.
inline ImageView row_view(const ImageView& image, std::size_t x, std::size_t y, std::uint32_t width) {
  const ImageShape shape{width, 1, image.shape.channels, image.shape.type};
  const std::size_t offset = (y * image.shape.width + x) * shape.channels * shape.sample_size();
  return {shape, image.data.subspan(offset, shape.byte_size())};
}

/// Whether a u8 or u16 image has no alpha below the maximum.
bool is_opaque(const ImageView& image);

/// Converts u8 or u16 pixels of any channel count into `out`, which holds 4 bytes for each.
void convert_to_rgba8(const ImageView& image, std::span<std::byte> out);
Image to_rgba8(const ImageView& image);

}  // namespace tripod::image
