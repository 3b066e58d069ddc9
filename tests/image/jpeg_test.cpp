#include <cstdio>

// This needs <cstdio> first.
#include <jpeglib.h>

#include "base/blob.hpp"
#include "pictures.hpp"
#include "tripod/compare.hpp"

namespace tripod::test {
namespace {

using testing::HasSubstr;

Image gradient() {
  return painted<std::uint8_t>({40, 24, 3}, [](auto x, auto y, auto c) { return 2 * x + y * c + 30 * c; });
}

std::string progressive_jpeg(const Image& image, J_COLOR_SPACE colours) {
  jpeg_compress_struct codec{};
  jpeg_error_mgr errors{};
  codec.err = jpeg_std_error(&errors);
  jpeg_create_compress(&codec);
  std::string file(1 << 16, '\0');
  auto* start = reinterpret_cast<unsigned char*>(file.data());
  unsigned long size = file.size();
  jpeg_mem_dest(&codec, &start, &size);
  codec.image_width = image.shape.width;
  codec.image_height = image.shape.height;
  codec.input_components = static_cast<int>(image.shape.channels);
  codec.in_color_space = colours;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, 100, TRUE);
  jpeg_simple_progression(&codec);
  jpeg_start_compress(&codec, TRUE);
  for (std::size_t y = 0; y < image.shape.height; ++y) {
    auto* row = const_cast<JSAMPLE*>(image::row_of<JSAMPLE>(image, y));
    jpeg_write_scanlines(&codec, &row, 1);
  }
  jpeg_finish_compress(&codec);
  jpeg_destroy_compress(&codec);
  return file.substr(0, size);
}

TEST(Jpeg, WritesAPictureCloseToTheOriginal) {
  const Image decoded = decode_image(encode_image(image::to_rgba8(gradient()), ImageFormat::jpeg));
  EXPECT_LE(compare_images(gradient(), decoded).max_delta, 4);
}

TEST(Jpeg, ReadsProgressiveFilesButNotOnesThatLackAScan) {
  const std::string file = progressive_jpeg(gradient(), JCS_RGB);
  EXPECT_LE(compare_images(gradient(), decode_image(bytes_of(file))).max_delta, 4);
  EXPECT_THAT(decode_error(bytes_of(file.substr(0, file.rfind("\xFF\xDA")))), HasSubstr("truncated"));
}

TEST(Jpeg, TurnsInksIntoRgb) {
  const std::string file = progressive_jpeg(row_image<std::uint8_t>(4, SampleType::u8, {255, 100, 0, 51}), JCS_CMYK);
  EXPECT_THAT(samples_of<std::uint8_t>(decode_image(bytes_of(file))), testing::ElementsAre(51, 20, 0, 255));
}

TEST(Jpeg, StrayBytesBetweenMarkersAreHarmlessAndHideNoTruncation) {
  const std::string clean(text_of(encode_image(gradient(), ImageFormat::jpeg)));
  const std::string file = std::string(clean).insert(clean.find("\xFF\xC0"), "stray");
  EXPECT_EQ(decode_image(bytes_of(file)).data, decode_image(bytes_of(clean)).data);
  EXPECT_THAT(decode_error(bytes_of(file).first(file.size() - 30)), HasSubstr("truncated"));
}

TEST(Jpeg, ASizeThatLiesIsRefused) {
  std::string file(text_of(encode_image(gradient(), ImageFormat::jpeg)));
  file.replace(file.find("\xFF\xC0") + 5, 4, "\x30\x01\x30\x01");
  EXPECT_THAT(decode_error(bytes_of(file)), HasSubstr("cannot hold 12289x12289"));
}

}  // namespace
}  // namespace tripod::test
