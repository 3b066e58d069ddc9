#pragma once

#include "base/hash.hpp"
#include "tripod/image.hpp"

namespace tripod::image {

/// A digest of the shape and the samples, so it does not depend on how a file was compressed.
Hash pixel_hash(const ImageView& image);

}  // namespace tripod::image
