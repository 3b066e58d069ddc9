#pragma once

#include <vector>

#include "base/blob.hpp"
#include "tripod/image.hpp"

namespace tripod::image {

/// Joins still WebP files of one size, as encode_image makes them, into an animation that loops for ever.
/// So frames are compressed in parallel as they arrive, and only their compressed bytes are held.
std::vector<std::byte> animate_webp(std::span<const std::vector<std::byte>> frames, double seconds_per_frame);

}  // namespace tripod::image
