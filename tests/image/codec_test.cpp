#include "image/codec.hpp"

#include "base/file.hpp"
#include "image/pixel_hash.hpp"
#include "image/pixels.hpp"
#include "pictures.hpp"

namespace tripod::test {
namespace {

using enum SampleType;
using enum ImageFormat;
using testing::HasSubstr;

TEST(Codec, LosslessFormatsKeepEverySample) {
  const std::pair<ImageFormat, SampleType> cases[] = {{png, u8}, {png, u16}, {exr, f32}, {exr, u32},
                                                      {npy, u8}, {npy, u16}, {npy, u32}, {npy, f32}};
  for (const auto& [format, type] : cases) {
    for (std::uint32_t channels = 1; channels <= 4; ++channels) {
      for (const std::uint32_t width : {1, 5, 67}) {
        const Image image = noise({width, 19, channels, type});
        const Image decoded = decode_image(encode_image(image, format));
        EXPECT_EQ(decoded.shape, image.shape);
        EXPECT_EQ(decoded.data, image.data);
      }
    }
  }
}

TEST(Codec, WebpKeepsEverySampleEvenUnderZeroAlpha) {
  for (std::uint32_t channels = 1; channels <= 4; ++channels) {
    const Image image = noise({61, 40, channels});
    EXPECT_EQ(image::to_rgba8(decode_image(encode_image(image, webp))).data, image::to_rgba8(image).data);
  }
}

TEST(Codec, PngAndExrKeepMetadata) {
  const ImageMetadata metadata{{"request", "{\"eye\":\n[1]}"},
                               {"device", "Grüße ☃"},
                               {"plain", "a"},
                               {"empty", ""},
                               {std::string(60, 'k'), "long"}};
  EXPECT_EQ(decode_image(encode_image(flat(2, 2, 0), png, metadata)).metadata, metadata);
  EXPECT_EQ(decode_image(encode_image(noise({2, 2, 1, f32}), exr, metadata)).metadata, metadata);
}

TEST(Codec, DecodingIntoRgba8MatchesDecodingAndThenConverting) {
  for (const ImageFormat format : {png, jpeg, webp}) {
    for (const std::uint32_t channels : {1, 3}) {
      const auto file = encode_image(noise({37, 21, channels}), format);
      const image::ImageInfo info = image::inspect(file);
      EXPECT_EQ(std::tuple(info.format, info.width, info.height), std::tuple(format, 37U, 21U));
      std::vector<std::byte> rgba(37 * 21 * 4);
      image::decode_rgba8(file, rgba);
      EXPECT_EQ(rgba, image::to_rgba8(decode_image(file)).data);
    }
  }
}

TEST(Codec, SixteenBitSamplesRoundToTheNearestEightBitOne) {
  const Image grey_alpha = row_image<std::uint16_t>(2, u16, {128, 65535, 129, 65406});
  EXPECT_THAT(samples_of<std::uint8_t>(image::to_rgba8(grey_alpha)), testing::ElementsAre(0, 0, 0, 255, 1, 1, 1, 254));
}

TEST(Codec, AFileCutShortAnywhereIsAnError) {
  for (const ImageFormat format : {png, jpeg, webp, exr, npy}) {
    const auto file = encode_image(noise({9, 20, 3, format == exr ? f32 : u8}), format);
    for (std::size_t size = 8; size < file.size(); size += 7) {
      EXPECT_THAT(decode_error(std::span(file).first(size)), HasSubstr("truncated")) << size;
    }
  }
}

TEST(Codec, ErrorsNameTheFileAndTheCause) {
  const TempDir folder;
  write_file(folder / "a.png", bytes_of("version https://git-lfs.github.com/spec/v1\n"));
  EXPECT_THAT(error_from([&] { load_image(folder / "a.png"); }), HasSubstr("a.png: this is a Git LFS pointer"));
  EXPECT_THAT(error_from([&] { save_image(folder / "a.bmp", flat(1, 1, 0)); }), HasSubstr("a.bmp: the extension"));
  EXPECT_THAT(error_from([&] { save_image(folder / "a.exr", flat(1, 1, 0)); }), HasSubstr("8-bit samples (use .png"));
  EXPECT_THAT(error_from([&] { encode_image({.shape = {2, 2}}, png); }), HasSubstr("16 bytes, but 0 were given"));
}

TEST(Codec, AFailedSaveLeavesTheEarlierFile) {
  const TempDir folder;
  save_image(folder / "a.JPG", flat(8, 8, 100));
  EXPECT_THAT(error_from([&] { save_image(folder / "a.JPG", noise({8, 8, 4})); }), HasSubstr("use .png or .webp"));
  EXPECT_EQ(load_image(folder / "a.JPG").data, flat(8, 8, 100).data);
}

TEST(PixelHash, CoversShapeAndSamples) {
  EXPECT_EQ(image::pixel_hash(flat(2, 3, 9)), image::pixel_hash(flat(2, 3, 9)));
  EXPECT_NE(image::pixel_hash(flat(2, 3, 9)), image::pixel_hash(flat(3, 2, 9)));
  EXPECT_NE(image::pixel_hash(flat(2, 3, 9)), image::pixel_hash(flat(2, 3, 8)));
}

}  // namespace
}  // namespace tripod::test
