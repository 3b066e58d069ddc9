#pragma once

#include "base/blob.hpp"
#include "image/ktx2/canvas.hpp"

namespace tripod::image::ktx2 {

/// `blocks` holds 16 bytes for each block of the canvas. One with a reserved mode or pattern is an error.
void decode_uastc(Bytes blocks, const Canvas& canvas);

}  // namespace tripod::image::ktx2
