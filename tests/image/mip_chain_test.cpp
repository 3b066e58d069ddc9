#include "image/mip_chain.hpp"

#include "base/portable_math.hpp"
#include "pictures.hpp"

namespace tripod::test {
namespace {

std::vector<std::uint32_t> chain_of(std::vector<std::uint32_t> texels, std::uint32_t width, bool srgb) {
  const std::uint32_t height = texels.size() / width;
  texels.resize(image::mip_chain_texels(width, height));
  image::build_mips(texels, width, height, srgb);
  return texels;
}

/// How much of source texel `i` lies under target texel `j`, as a share of the target.
double overlap(double i, double j, double source_size, double target_size) {
  const double ratio = source_size / target_size;
  return std::max(0.0, std::min(i + 1, (j + 1) * ratio) - std::max(i, j * ratio)) / ratio;
}

TEST(MipChain, LevelsHalveDownToOneTexel) {
  EXPECT_EQ(image::mip_count(1, 1), 1);
  EXPECT_EQ(image::mip_count(9, 2), 4);
  EXPECT_EQ(image::mip_chain_texels(9, 2), 18 + 4 + 2 + 1);
}

TEST(MipChain, ColourAveragesInLinearLightButAlphaDoesNot) {
  EXPECT_EQ(chain_of({0, ~0U, 0, ~0U}, 2, true).back(), 0x80BCBCBC);
  EXPECT_EQ(chain_of({0, ~0U, 0, ~0U}, 2, false).back(), 0x80808080);
}

TEST(MipChain, AFlatColourStaysExact) {
  for (std::uint32_t code = 0; code < 256; ++code) {
    EXPECT_THAT(chain_of(std::vector(6 * 10, code * 0x01010101), 6, true), testing::Each(code * 0x01010101));
  }
}

TEST(MipChain, EachTexelIsTheAverageOfTheAreaItCovers) {
  for (const bool srgb : {false, true}) {
    for (const auto& [width, height] : {std::pair(20U, 4U), {7U, 5U}, {6U, 3U}, {1U, 9U}, {4U, 1U}}) {
      const auto chain = chain_of(samples_of<std::uint32_t>(noise({width, height})), width, srgb);
      const std::uint32_t next_width = std::max(1U, width / 2);
      const std::uint32_t next_height = std::max(1U, height / 2);
      for (std::uint32_t j = 0; j < next_width * next_height; ++j) {
        double mean = 0;
        for (std::uint32_t i = 0; i < width * height; ++i) {
          const auto [row, next_row] = std::pair(i / width, j / next_width);
          const double green = (chain[i] >> 8 & 255) / 255.0;
          mean += overlap(i % width, j % next_width, width, next_width) * overlap(row, next_row, height, next_height) *
                  (srgb ? portable::srgb_to_linear(green) : green);
        }
        EXPECT_NEAR(chain[width * height + j] >> 8 & 255, 255 * (srgb ? portable::linear_to_srgb(mean) : mean), 0.7);
      }
    }
  }
}

}  // namespace
}  // namespace tripod::test
