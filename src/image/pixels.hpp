#pragma once

#include <string_view>

#include "tripod/image.hpp"

namespace tripod::image {

/// Refuses a size that is empty or past the limits.
void check_size(std::uint64_t width, std::uint64_t height);

/// Refuses a view whose shape is impossible or does not match its data.
void check_view(const ImageView& image);

/// An image of zeros, once its size has been checked.
Image blank_image(const ImageShape& shape);

std::string_view name_of(SampleType type);

inline bool has_alpha(const ImageShape& shape) { return shape.channels % 2 == 0; }
inline std::size_t row_size(const ImageShape& shape) { return shape.sample_size() * shape.channels * shape.width; }

template <class T>
const T* row_of(const ImageView& image, std::size_t y) {
  return reinterpret_cast<const T*>(image.data.data() + y * row_size(image.shape));
}

/// Whether a u8 or u16 image has no alpha below the maximum.
bool is_opaque(const ImageView& image);

/// Converts u8 or u16 pixels of any channel count into `out`, which holds 4 bytes for each.
void convert_to_rgba8(const ImageView& image, std::span<std::byte> out);
Image to_rgba8(const ImageView& image);

}  // namespace tripod::image
