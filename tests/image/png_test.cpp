#include <isa-l/igzip_lib.h>

#include <fstream>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "image/codecs/codecs.hpp"
#include "image/codecs/png_chunks.hpp"
#include "image/levels.hpp"
#include "pictures.hpp"

namespace tripod::test {
namespace {

using testing::HasSubstr;

/// The numbers of a flat JSON array.
std::vector<long> read_numbers(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<long> numbers;
  char separator = 0;
  for (long number = 0; file >> separator >> number;) numbers.push_back(number);
  return numbers;
}

std::vector<long> rgba_samples(const Image& image) {
  const double scale = image.shape.type == SampleType::u16 ? 257 : 1;
  std::vector<long> samples;
  std::vector<image::Rgba<double>> row(image.shape.width);
  for (std::size_t y = 0; y < image.shape.height; ++y) {
    image::read_levels(image, 0, y, row);
    for (const auto& pixel : row) {
      for (const double level : pixel) samples.push_back(std::lround(level * scale));
    }
  }
  return samples;
}

TEST(Png, DecodesAllOfPngSuite) {
  TRIPOD_REQUIRE_ASSETS(assets);
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(assets / "pngsuite/png")) {
    const auto expected = assets / "pngsuite/json" / entry.path().filename().replace_extension(".json");
    EXPECT_EQ(rgba_samples(load_image(entry.path())), read_numbers(expected)) << entry.path();
    ++count;
  }
  EXPECT_EQ(count, 161);
}

TEST(Png, ReadsCompressedAndInternationalText) {
  TRIPOD_REQUIRE_ASSETS(assets);
  const ImageMetadata plain = load_image(assets / "pngsuite/png/ct1n0g04.png").metadata;
  EXPECT_EQ(plain.at("Title"), "PngSuite");
  EXPECT_EQ(load_image(assets / "pngsuite/png/ctzn0g04.png").metadata, plain);
  EXPECT_EQ(load_image(assets / "pngsuite/png/ctjn0g04.png").metadata.at("Title"), "PngSuite");
}

TEST(Png, AnOpaquePictureIsStoredWithoutAlpha) {
  const Image rgb = noise({67, 9, 3});
  Image rgba = image::to_rgba8(rgb);
  EXPECT_EQ(decode_image(encode_image(rgba, ImageFormat::png)).data, rgb.data);
  rgba.data.back() = std::byte{254};
  EXPECT_EQ(decode_image(encode_image(rgba, ImageFormat::png)).data, rgba.data);
}

TEST(Png, StripsJoinIntoOneValidStreamWhateverTheThreadCount) {
  const Image image = noise({300, 500, 3});
  const auto file = encode_image(image, ImageFormat::png);
  EXPECT_EQ(decode_image(file).data, image.data);
  const auto one_worker = limit_workers(1);
  EXPECT_EQ(encode_image(image, ImageFormat::png), file);

  std::vector<std::byte> stream;
  for (const Bytes part : image::png::read_contents(file, false).pixel_data) image::append(stream, part);
  std::vector<std::uint8_t> rows(500 * 901);
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = reinterpret_cast<std::uint8_t*>(stream.data());
  state->avail_in = stream.size();
  state->next_out = rows.data();
  state->avail_out = rows.size();
  EXPECT_EQ(isal_inflate_stateless(state.get()), ISAL_DECOMP_OK);
}

TEST(Png, DamageToPixelsIsAnErrorButDamageToTextIsNot) {
  auto file = encode_image(flat(8, 8, 7), ImageFormat::png, {{"key", "value"}});
  file[text_of(file).find("value")] = std::byte{'x'};
  EXPECT_TRUE(decode_image(file).metadata.empty());
  file[text_of(file).find("IDAT") + 4] ^= std::byte{1};
  EXPECT_THAT(decode_error(file), HasSubstr("fails its CRC"));
}

TEST(Png, ASizeThatLiesIsRefused) {
  const auto original = encode_image(flat(8, 8, 7), ImageFormat::png);
  const auto error_with_size = [&](std::uint32_t width, std::uint32_t height) {
    std::vector<std::byte> file;
    image::png::append_preamble(file, {.width = width, .height = height, .colour = image::png::ColourType::rgb}, {});
    image::append(file, std::span(original).subspan(file.size()));
    return decode_error(file);
  };
  EXPECT_EQ(error_with_size(8, 8), "no error");
  EXPECT_THAT(error_with_size(8, 9), HasSubstr("rows are missing"));
  EXPECT_THAT(error_with_size(16000, 16000), HasSubstr("cannot hold 16000x16000"));
  EXPECT_THAT(error_with_size(1U << 31, 1), HasSubstr("past the limit"));
}

}  // namespace
}  // namespace tripod::test
