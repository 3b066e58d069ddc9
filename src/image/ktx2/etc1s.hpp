#pragma once

#include "base/blob.hpp"
#include "image/ktx2/canvas.hpp"

namespace tripod::image::ktx2 {

/// Decodes the first of the `image_count` images that share BasisLZ's global data.
void decode_etc1s(Bytes global_data, std::uint32_t image_count, Bytes level, const Canvas& canvas);

}  // namespace tripod::image::ktx2
