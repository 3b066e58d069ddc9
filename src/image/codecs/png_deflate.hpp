#pragma once

#include <cstdint>

#include "base/blob.hpp"

namespace tripod::image::png {

/// Filtered rows as deflate blocks that end on a byte boundary. The result lasts until the thread's next call.
Bytes deflate(std::span<std::uint8_t> input, bool is_last);

}  // namespace tripod::image::png
