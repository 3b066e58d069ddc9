#pragma once

#include "tripod/image.hpp"

namespace tripod::image {

/// LDR FLIP: for each pixel, from 0 to 1, how plain the difference is to someone flipping between the images.
/// They must be of one size. Integer samples are sRGB, floats are linear and clamped, and alpha is laid over black.
Image flip_errors(const ImageView& reference, const ImageView& test, double pixels_per_degree);

}  // namespace tripod::image
