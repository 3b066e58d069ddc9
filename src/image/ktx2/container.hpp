#pragma once

#include <cstdint>
#include <string_view>

#include "base/blob.hpp"

namespace tripod::image::ktx2 {

enum class Encoding { plain, etc1s, uastc };

/// What a KTX 2.0 file says of its largest level. It borrows the file's bytes.
struct Container {
  std::uint32_t width = 0, height = 0, level_count = 0;
  Encoding encoding = Encoding::plain;
  std::uint32_t channels = 4;       ///< In a stored texel, or a decoded one.
  std::string_view order = "rgba";  ///< For each channel of the picture: the stored one it comes from, or 0 or 1.

  Bytes level;
  bool is_zstd = false;
  std::size_t inflated_size = 0;  ///< It fits the width and the height. ETC1S has none.
  Bytes global_data;              ///< ETC1S keeps its codebooks here.
};

/// Refuses anything but one two-dimensional picture in an encoding that we decode.
Container read_container(Bytes bytes);

}  // namespace tripod::image::ktx2
