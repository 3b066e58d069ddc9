#include "tripod/compare.hpp"

#include <cmath>

#include "base/portable_math.hpp"
#include "image/statistics.hpp"
#include "pictures.hpp"

namespace tripod::test {
namespace {

using enum SampleType;
using testing::ElementsAre;
using testing::HasSubstr;

/// An 8-bit image, with `change` applied to every sample in `box`.
template <class Change>
Image changed(Image image, const Rect& box, Change change) {
  for (std::size_t y = box.y; y < box.y + box.height; ++y) {
    const std::size_t first = (y * image.shape.width + box.x) * image.shape.channels;
    for (auto& sample : image.samples<std::uint8_t>().subspan(first, box.width * image.shape.channels)) {
      sample = change(sample);
    }
  }
  return image;
}

Image with_box(const Image& image, const Rect& box, int level) {
  return changed(image, box, [=](int) { return level; });
}

TEST(Compare, OneLevelInOneChannelFails) {
  const Image before = flat(20, 10, 100);
  EXPECT_TRUE(compare_images(before, before).passed());
  EXPECT_EQ(compare_images(before, before).psnr, INFINITY);
  Image after = before;
  after.data.back() = std::byte{101};
  EXPECT_THAT(compare_images(before, after).failures, ElementsAre("1 of 200 pixels (0.5%) changed"));
}

TEST(Compare, ReportsTheAnalyticFiguresAtEitherDepth) {
  const Image after = with_box(with_box(flat(20, 10, 100), {0, 0, 10, 2}, 110), {13, 7, 5, 2}, 60);
  const Image deep = painted<std::uint16_t>({20, 10, 1, u16}, [](auto...) { return 100 * 257; });
  for (const Image& before : {flat(20, 10, 100), deep}) {
    const Comparison result = compare_images(before, after);
    EXPECT_EQ(result.changed_pixels, 30);
    EXPECT_EQ(result.max_delta, 40);
    EXPECT_DOUBLE_EQ(result.mean_delta, 3);
    EXPECT_DOUBLE_EQ(result.mean_change, -1);
    EXPECT_NEAR(result.psnr, 10 * std::log10(255 * 255 / 90.0), 1e-9);
  }
}

TEST(Compare, ASizeMismatchFailsAndGivesBothSizes) {
  EXPECT_THAT(compare_images(flat(4, 3, 0), flat(3, 4, 0)).failures, ElementsAre(HasSubstr("4x3 and 3x4")));
}

TEST(Compare, TheSamePictureStoredAnotherWayIsEqual) {
  const Image forms[] = {
      painted<std::uint8_t>({256, 1, 1}, [](auto x, auto...) { return x; }),
      painted<std::uint8_t>({256, 1, 4}, [](auto x, auto, auto c) { return c == 3 ? 255 : x; }),
      painted<std::uint16_t>({256, 1, 2, u16}, [](auto x, auto, auto c) { return c == 1 ? 65535 : x * 257; }),
      painted<float>({256, 1, 3, f32}, [](auto x, auto...) { return x / 255.0; })};
  for (const Image& first : forms) {
    for (const Image& second : forms) EXPECT_TRUE(compare_images(first, second).passed());
  }
}

TEST(Compare, AlphaAndSixteenBitPrecisionCountButHiddenColourDoesNot) {
  const Comparison alpha = compare_images(row_image<std::uint8_t>(2, u8, {9, 255, 1, 0, 50, 0}),
                                          row_image<std::uint8_t>(2, u8, {9, 254, 2, 0, 99, 3}), {.keep_maps = true});
  EXPECT_THAT(samples_of<std::uint8_t>(alpha.deltas), ElementsAre(1, 0, 3));
  const Comparison deep = compare_images(row_image<std::uint16_t>(2, u16, {500, 9, 1, 0}),
                                         row_image<std::uint16_t>(2, u16, {501, 9, 2, 0}), {.keep_maps = true});
  EXPECT_THAT(samples_of<std::uint8_t>(deep.deltas), ElementsAre(1, 0));
  EXPECT_NEAR(deep.max_delta, 1.0 / 257, 1e-12);
}

TEST(Compare, InfinityAndNanEqualOnlyThemselves) {
  const Comparison result =
      compare_images(row_image<float>(1, f32, {INFINITY, NAN, 0, INFINITY, NAN, 1}),
                     row_image<float>(1, f32, {INFINITY, -NAN, -0.0F, 5, 5, std::nextafter(1.0F, 2.0F)}),
                     {.tolerance = {.channel = 1000}, .keep_maps = true});
  EXPECT_THAT(samples_of<std::uint8_t>(result.deltas), ElementsAre(0, 0, 0, 255, 255, 1));
  EXPECT_EQ(result.outliers, 2);
  EXPECT_TRUE(std::isfinite(result.mean_delta));
}

TEST(Compare, TwoFloatChannelsAreAVectorWithNoAlpha) {
  EXPECT_FALSE(compare_images(row_image<float>(2, f32, {1, 0}), row_image<float>(2, f32, {2, 0})).passed());
}

TEST(Compare, NeighbouringIdsAreAsDifferentAsAny) {
  const Comparison result =
      compare_images(row_image<std::uint32_t>(1, u32, {1, 1 << 30, 7}),
                     row_image<std::uint32_t>(1, u32, {2, (1 << 30) + 1, 7}), {.tolerance = {.channel = 300}});
  EXPECT_EQ(result.outliers, 2);
}

TEST(Compare, RegionsAreTightAndWorstFirst) {
  const Rect faint{3, 5, 30, 9};
  const Rect strong{70, 41, 11, 19};
  const Image before = flat(81, 60, 100);
  const Image after = with_box(with_box(before, faint, 101), strong, 200);
  const Comparison result = compare_images(before, after);
  ASSERT_EQ(result.regions.size(), 2);
  EXPECT_EQ(result.regions[0].box, strong);
  EXPECT_EQ(result.regions[0].pixels, 11 * 19);
  EXPECT_EQ(result.regions[1].box, faint);
  EXPECT_EQ(compare_images(before, after, {.tolerance = {.channel = 1}}).region_count, 1);
}

TEST(Compare, ARegionAMaskOrABandNarrowsIt) {
  const Image before = with_box(flat(50, 50, 100), {0, 0, 50, 10}, 200);
  const Image after = changed(before, {0, 0, 25, 50}, [](int level) { return level + 5; });
  const auto counts = [&](const CompareOptions& options) {
    const Comparison result = compare_images(before, after, options);
    return std::pair<int, int>(result.changed_pixels, result.compared_pixels);
  };
  const Image mask = with_box(flat(50, 50, 0), {22, 30, 6, 2}, 255);
  EXPECT_EQ(counts({.region = Rect{21, 35, 10, 3}}), std::pair(12, 30));
  EXPECT_EQ(counts({.mask = mask}), std::pair(6, 12));
  EXPECT_EQ(counts({.band = Band{150, 255}}), std::pair(250, 500));
  EXPECT_EQ(counts({.band = Band{205, 205}}), std::pair(250, 250));
  EXPECT_THAT(error_from([&] { counts({.region = Rect{45, 0, 6, 1}}); }), HasSubstr("outside the 50x50 image"));
  EXPECT_THAT(error_from([&] { counts({.band = Band{0, 1}}); }), HasSubstr("no pixel to compare"));
}

TEST(Tolerance, EveryPresetFailsASmallMissingObjectAndASlightChangeOfAlbedo) {
  const Image before = painted<std::uint8_t>({640, 360, 3}, [](auto x, auto y, auto) { return 80 + (x + y) % 60; });
  const Image duller = changed(before, {101, 103, 24, 24}, [](int level) {
    return std::lround(255 * portable::linear_to_srgb(0.96 * portable::srgb_to_linear(level / 255.0)));
  });
  for (const TolerancePreset& preset : tolerance_presets()) {
    EXPECT_FALSE(compare_images(before, duller, {preset.tolerance}).passed()) << preset.name;
    for (std::uint32_t offset = 0; offset < 8; ++offset) {
      const Image missing = with_box(before, {offset, offset, 10, 10}, 70);
      EXPECT_FALSE(compare_images(before, missing, {preset.tolerance}).passed()) << preset.name;
    }
  }
}

TEST(Tolerance, CrossDevicePassesScatteredRoundingAndAMovedEdge) {
  std::mt19937 random(1);
  const Image before = flat(320, 180, 100);
  const Image rounded = changed(before, {0, 0, 320, 180}, [&](int level) { return level + (random() % 10 == 0); });
  const Image edge = with_box(rounded, {50, 20, 1, 80}, 160);
  EXPECT_TRUE(compare_images(before, rounded, {parse_tolerance("rounding")}).passed());
  EXPECT_FALSE(compare_images(before, edge, {parse_tolerance("rounding")}).passed());
  EXPECT_TRUE(compare_images(before, edge, {parse_tolerance("cross-device")}).passed());
  EXPECT_THAT(compare_images(before, flat(320, 180, 101), {parse_tolerance("cross-device")}).failures,
              ElementsAre(HasSubstr("mean delta is 1"), HasSubstr("drift")));
}

TEST(Tolerance, ParsesPresetsAndLimitsAndNamesMistakes) {
  const Tolerance tolerance = parse_tolerance("rounding, share = 0.5%,mean=2");
  EXPECT_EQ(std::tuple(tolerance.channel, tolerance.share, tolerance.mean), std::tuple(1.0, 0.005, 2.0));
  const auto error = [](std::string_view text) { return error_from([&] { parse_tolerance(text); }); };
  EXPECT_THAT(error("loose"), HasSubstr("exact, rounding, cross-device"));
  EXPECT_THAT(error("pixels=3"), HasSubstr("channel, share, mean"));
  for (const auto* text : {"", "mean=nan", "mean=-1", "mean=2x", "mean=0,5", "share=1", "mean=1,exact"}) {
    EXPECT_NE(error(text), "no error") << text;
  }
}

TEST(Flip, MatchesThePublishedMean) {
  TRIPOD_REQUIRE_ASSETS(assets);
  const auto [reference, test] = load_image_pair(assets / "flip/tree-ref.png", assets / "flip/tree-test.png");
  EXPECT_NEAR(*compare_images(reference, test, {.flip = true}).flip_mean, 0.133285, 1e-5);
}

TEST(Flip, RunsFromZeroForNoChangeToOneForGreenAgainstBlue) {
  const auto primary = [](std::uint32_t channel) {
    return painted<std::uint8_t>({130, 3, 3}, [=](auto, auto, auto c) { return c == channel ? 255 : 0; });
  };
  EXPECT_EQ(compare_images(primary(1), primary(1), {.flip = true}).flip_mean, 0);
  EXPECT_NEAR(*compare_images(primary(1), primary(2), {.flip = true}).flip_mean, 1, 1e-5);
}

TEST(HeatMap, ColoursExactlyTheChangedPixels) {
  const Image before = noise({30, 20, 3});
  const Image after = changed(before, {4, 5, 6, 7}, [](int level) { return level ^ 1; });
  const Comparison result = compare_images(before, after, {.keep_maps = true});
  const Image heat = heat_map(before, result.deltas);
  for (std::size_t i = 0; i < heat.shape.pixel_count(); ++i) {
    EXPECT_EQ(heat.data[3 * i] != heat.data[3 * i + 2], result.deltas.data[i] != std::byte{});
  }
}

TEST(Statistics, MeansAndBandsHaveTheirAnalyticValues) {
  const Image image = with_box(flat(10, 70, 10), {0, 30, 5, 7}, 210);
  EXPECT_DOUBLE_EQ(image::mean_level(image), 20);
  EXPECT_DOUBLE_EQ(image::mean_level(image, Rect{4, 30, 2, 7}), 110);
  EXPECT_EQ(image::band_count(image, {210, 255}), 35);
  EXPECT_EQ(image::mean_level(row_image<float>(1, f32, {1, INFINITY, NAN, 0})), 127.5);
}

TEST(Statistics, ABlinkStandsOutInItsTile) {
  const image::FrameChange change =
      image::frame_change(flat(100, 64, 0), with_box(flat(100, 64, 0), {70, 40, 8, 8}, 160));
  EXPECT_DOUBLE_EQ(change.mean, 1.6);
  EXPECT_DOUBLE_EQ(change.worst_tile, 10);
  EXPECT_EQ(change.worst_tile_box, (Rect{64, 32, 32, 32}));
}

}  // namespace
}  // namespace tripod::test
