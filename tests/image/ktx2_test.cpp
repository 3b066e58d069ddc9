#include "image/ktx2/ktx2.hpp"

#include <array>
#include <cstring>
#include <random>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "image/codec.hpp"
#include "support.hpp"

namespace tripod::image {
namespace {

using File = std::vector<std::byte>;
using testing::ElementsAreArray;
using testing::HasSubstr;

// Byte offsets of the header's fields, and of those of level 0.
enum Field { vk_format = 12, width = 20, height = 24, faces = 36, scheme = 44, descriptor = 48 };
enum LevelField { level_offset = 80, level_size = 88 };

struct Fixture {
  const char* name;
  std::uint32_t width, height;
  const char* reference_hash;
};

constexpr std::array fixtures{Fixture{"etc1s_rgba", 70, 61, "53ddba9921085e949bc6893beb1cd601"},
                              Fixture{"etc1s_grey", 21, 18, "3a7663baed99c8d9e0783f0e3cb2dd74"},
                              Fixture{"uastc_zstd", 18, 15, "ad9fb1a686da0fb80853c96f23f96b6f"},
                              Fixture{"uastc_modes", 52, 48, "e1dde4f8bc8534fd729fe4d54d5126d3"}};

File load(const std::string& name) {
  const Blob file = read_file(TRIPOD_TESTS_DIR "/image/ktx2/" + name + ".ktx2");
  return {file.bytes().begin(), file.bytes().end()};
}

std::uint32_t field(const File& file, std::size_t at) {
  std::uint32_t value = 0;
  std::memcpy(&value, &file[at], sizeof value);
  return value;
}

File with(File file, std::size_t at, std::uint32_t value) {
  std::memcpy(&file[at], &value, sizeof value);
  return file;
}

File with_channel(File file, std::size_t sample, int channel) {
  file[field(file, descriptor) + 31 + 16 * sample] = static_cast<std::byte>(channel);
  return file;
}

std::string refusal(Bytes file) {
  return test::error_from([&] { decode_image(file); });
}

TEST(Ktx2, DecodesAsTheReferenceTranscoderDoes) {
  for (const Fixture& fixture : fixtures) {
    const File file = load(fixture.name);
    const ImageInfo info = inspect(file);
    EXPECT_EQ(info.format, ImageFormat::ktx2);
    ASSERT_EQ(std::pair(info.width, info.height), std::pair(fixture.width, fixture.height));
    File rgba(std::size_t{4} * info.width * info.height);
    decode_rgba8(file, rgba);
    EXPECT_EQ(hash_of(rgba).hex(), fixture.reference_hash) << fixture.name;
  }
}

TEST(Ktx2, DecodesTheTexturesOfARealModelAsTheReferenceTranscoderDoes) {
  TRIPOD_REQUIRE_ASSETS(assets);
  const Blob model = read_file(assets / "models/CesiumBalloonKTX2/CesiumBalloonKTX2.glb");
  std::vector<std::string> hashes;
  for (std::size_t at = 0; (at = text_of(model).find(ktx2::signature, at + 1)) != std::string_view::npos;) {
    hashes.push_back(hash_of(decode_image(model.bytes().subspan(at)).data).hex());
  }
  EXPECT_THAT(hashes,
              testing::UnorderedElementsAre("a509463e6663ead5990c9167ecf090e8", "0e138b74b9f1d574bf03f4ef28e653f8",
                                            "b2e3b5a5ca9092fcd4d8b888aceb3ef7"));
}

TEST(Ktx2, TwoChannelLayoutsComeOutAsRedAndGreen) {
  const auto expect_green_from = [](std::size_t source, const std::string& name, std::size_t sample, int channel) {
    File expected = decode_image(load(name)).data;
    for (std::size_t i = 0; i < expected.size(); i += 4) {
      expected[i + 1] = expected[i + source];
      expected[i + 2] = std::byte{0};
      expected[i + 3] = std::byte{255};
    }
    EXPECT_TRUE(decode_image(with_channel(load(name), sample, channel)).data == expected) << name << " " << channel;
  };
  expect_green_from(3, "etc1s_rgba", 1, 4);   // A second slice of GGG.
  expect_green_from(3, "uastc_modes", 0, 5);  // RRRG.
  expect_green_from(1, "uastc_modes", 0, 6);  // RG.
}

TEST(Ktx2, PlainSamplesComeOutAsRgba) {
  const auto decoded = [](std::uint32_t format, std::uint32_t channels) {
    File file = with(with(with(load("uastc_modes"), vk_format, format), width, 1), height, 2);
    file = with(file, level_size, 2 * channels);
    for (std::size_t i = 0; i < 8; ++i) file[field(file, level_offset) + i] = static_cast<std::byte>(i + 1);
    Image image = decode_image(file);
    return std::vector<int>(image.samples<std::uint8_t>().begin(), image.samples<std::uint8_t>().end());
  };
  EXPECT_THAT(decoded(9, 1), ElementsAreArray({1, 1, 1, 255, 2, 2, 2, 255}));
  EXPECT_THAT(decoded(16, 2), ElementsAreArray({1, 2, 0, 255, 3, 4, 0, 255}));
  EXPECT_THAT(decoded(29, 3), ElementsAreArray({1, 2, 3, 255, 4, 5, 6, 255}));
  EXPECT_THAT(decoded(43, 4), ElementsAreArray({1, 2, 3, 4, 5, 6, 7, 8}));
  EXPECT_THAT(decoded(44, 4), ElementsAreArray({3, 2, 1, 4, 7, 6, 5, 8}));
}

TEST(Ktx2, ARefusalNamesItsCause) {
  const File raw = load("uastc_modes"), zstd = load("uastc_zstd");
  EXPECT_THAT(refusal(with(raw, faces, 6)), HasSubstr("cube map"));
  EXPECT_THAT(refusal(with(raw, vk_format, 145)), HasSubstr("VkFormat 145"));
  EXPECT_THAT(refusal(with(raw, field(raw, descriptor) + 12, 167)), HasSubstr("colour model 167"));
  EXPECT_THAT(refusal(with(raw, scheme, 3)), HasSubstr("supercompression scheme 3"));
  EXPECT_THAT(refusal(with(raw, width, 4000)), HasSubstr("4000x48"));
  EXPECT_THAT(refusal(with(raw, width, 1'000'000)), HasSubstr("1000000"));
  EXPECT_THAT(refusal(with(raw, field(raw, level_offset), 0x45)), HasSubstr("reserved mode"));
  EXPECT_THAT(refusal(with(raw, field(raw, level_offset), 0x03 | 11 << 20)), HasSubstr("unknown pattern"));
  EXPECT_THAT(refusal(with(zstd, field(zstd, level_offset), 0)), HasSubstr("Zstandard"));
  EXPECT_THAT(refusal(with(load("etc1s_grey"), height, 4000)), HasSubstr("KTX2"));
}

TEST(Ktx2, AFileCutShortAnywhereIsRefused) {
  for (const Fixture& fixture : fixtures) {
    const File file = load(fixture.name);
    for (std::size_t size = ktx2::signature.size(); size < file.size(); ++size) {
      ASSERT_THAT(refusal(Bytes(file).first(size)), HasSubstr("truncated")) << fixture.name << " at " << size;
    }
  }
}

TEST(Ktx2, DamagedDataIsRefusedOrKeepsItsSize) {
  std::mt19937 random(1);
  for (const Fixture& fixture : fixtures) {
    const File intact = load(fixture.name);
    for (int trial = 0; trial < 500; ++trial) {
      File file = intact;
      file[descriptor + random() % (file.size() - descriptor)] ^= static_cast<std::byte>(1 << random() % 8);
      const std::string error = test::error_from([&] { EXPECT_EQ(decode_image(file).shape.width, fixture.width); });
      EXPECT_THAT(error, testing::AnyOf("no error", testing::StartsWith("KTX2: ")));
    }
  }
}

}  // namespace
}  // namespace tripod::image
