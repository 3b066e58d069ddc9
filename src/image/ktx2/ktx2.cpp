#include "image/ktx2/ktx2.hpp"

#include <zstd.h>

#include "base/error.hpp"
#include "image/ktx2/container.hpp"
#include "image/ktx2/etc1s.hpp"
#include "image/ktx2/uastc.hpp"
#include "image/pixels.hpp"

namespace tripod::image::ktx2 {
namespace {

Blob inflate(const Container& file) {
  if (!file.is_zstd) return {nullptr, file.level};
  const Pages level(file.inflated_size);
  const std::size_t size =
      ZSTD_decompress(level.bytes().data(), file.inflated_size, file.level.data(), file.level.size());
  if (ZSTD_isError(size)) fail("KTX2: the Zstandard data is damaged ({})", ZSTD_getErrorName(size));
  if (size != file.inflated_size) fail("KTX2: the Zstandard data holds {} bytes, not {}", size, file.inflated_size);
  return level.blob();
}

// `in` may be `out` if it has four channels.
void swizzle(Bytes in, std::size_t channels, std::string_view order, std::span<std::byte> out) {
  std::array<std::size_t, 4> sources{};
  for (std::size_t c = 0; c < 4; ++c) sources[c] = std::string_view("rgba01").find(order[c]);
  std::array<std::byte, 6> texel{};
  texel.back() = std::byte{255};
  for (std::size_t i = 0; i < out.size() / 4; ++i) {
    for (std::size_t c = 0; c < channels; ++c) texel[c] = in[i * channels + c];
    for (std::size_t c = 0; c < 4; ++c) out[4 * i + c] = texel[sources[c]];
  }
}

}  // namespace

ImageShape read_shape(Bytes bytes) {
  const Container file = read_container(bytes);
  return {.width = file.width, .height = file.height};
}

Image decode(Bytes bytes) {
  Image image = blank_image(read_shape(bytes));
  decode_rgba8(bytes, image.data);
  return image;
}

void decode_rgba8(Bytes bytes, std::span<std::byte> out) {
  const Container file = read_container(bytes);
  const Blob level = inflate(file);
  const Canvas canvas{.width = file.width, .height = file.height, .rgba = out};
  switch (file.encoding) {
    case Encoding::plain: return swizzle(level, file.channels, file.order, out);
    case Encoding::etc1s: decode_etc1s(file.global_data, file.level_count, level, canvas); break;
    case Encoding::uastc: decode_uastc(level, canvas); break;
  }
  if (file.order != "rgba") swizzle(out, 4, file.order, out);
}

}  // namespace tripod::image::ktx2
