#pragma once

#include "tripod/compare.hpp"

// Measurements of frames, in levels (255 for white). None depends on the number of threads.
namespace tripod::image {

/// The mean of red, green and blue over the pixels where they are finite. NaN if there are none.
double mean_level(const ImageView& image, const std::optional<Rect>& region = {});

std::uint64_t band_count(const ImageView& image, const Band& band, const std::optional<Rect>& region = {});

/// Mean absolute change of red, green and blue.
struct FrameChange {
  double mean = 0;
  double worst_tile = 0;  ///< Over a grid of 32x32 tiles.
  Rect worst_tile_box;
};

/// The frames must be of one size.
FrameChange frame_change(const ImageView& before, const ImageView& after);

}  // namespace tripod::image
