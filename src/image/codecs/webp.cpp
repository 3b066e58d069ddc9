#include <webp/decode.h>
#include <webp/encode.h>

#include "base/error.hpp"
#include "image/codecs/codecs.hpp"
#include "image/pixels.hpp"
#include "image/simd.hpp"

namespace tripod::image::webp {
namespace {

const std::uint8_t* data_of(Bytes bytes) { return reinterpret_cast<const std::uint8_t*>(bytes.data()); }

void decode_into(Bytes bytes, const ImageShape& shape, std::span<std::byte> out) {
  const auto decoder = shape.channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  if (!decoder(data_of(bytes), bytes.size(), reinterpret_cast<std::uint8_t*>(out.data()), out.size(),
               static_cast<int>(row_size(shape)))) {
    fail("the WebP is truncated or corrupt");
  }
}

int append_output(const std::uint8_t* data, std::size_t size, const WebPPicture* picture) {
  append(*static_cast<std::vector<std::byte>*>(picture->custom_ptr), std::as_bytes(std::span(data, size)));
  return 1;
}

}  // namespace

ImageShape read_shape(Bytes bytes) {
  WebPBitstreamFeatures features;
  const VP8StatusCode status = WebPGetFeatures(data_of(bytes), bytes.size(), &features);
  if (status != VP8_STATUS_OK) fail("the WebP is {}", status == VP8_STATUS_NOT_ENOUGH_DATA ? "truncated" : "corrupt");
  if (load_unaligned<std::uint32_t>(&bytes[4]) > bytes.size() - 8) fail("the WebP is truncated");
  if (features.has_animation) fail("the WebP is an animation, where a still picture is needed");
  check_size(features.width, features.height);
  return {static_cast<std::uint32_t>(features.width), static_cast<std::uint32_t>(features.height),
          features.has_alpha ? 4U : 3U};
}

Image decode(Bytes bytes) {
  Image image = blank_image(read_shape(bytes));
  decode_into(bytes, image.shape, image.data);
  return image;
}

void decode_rgba8(Bytes bytes, std::span<std::byte> out) {
  const ImageShape shape = read_shape(bytes);
  decode_into(bytes, {shape.width, shape.height, 4}, out);
}

std::vector<std::byte> encode(const ImageView& image) {
  const ImageShape& shape = image.shape;
  if (std::max(shape.width, shape.height) > WEBP_MAX_DIMENSION) {
    fail("WebP holds at most {} pixels a side (use .png)", WEBP_MAX_DIMENSION);
  }
  if (shape.channels < 3) return encode(to_rgba8(image));

  WebPConfig config;
  WebPPicture picture;
  if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, 0) || !WebPPictureInit(&picture)) {
    fail("libwebp is not the version that Tripod was built with");
  }
  const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> owner(&picture, WebPPictureFree);
  std::vector<std::byte> file;
  config.exact = 1;
  picture.use_argb = 1;
  picture.width = static_cast<int>(shape.width);
  picture.height = static_cast<int>(shape.height);
  picture.writer = append_output;
  picture.custom_ptr = &file;
  const auto import_pixels = shape.channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
  if (!import_pixels(&picture, data_of(image.data), static_cast<int>(row_size(shape))) ||
      !WebPEncode(&config, &picture)) {
    fail("WebP encoding failed ({})", static_cast<int>(picture.error_code));
  }
  return file;
}

}  // namespace tripod::image::webp
