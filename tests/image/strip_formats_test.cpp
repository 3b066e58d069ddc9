#include <webp/mux.h>

#include "image/contact_sheet.hpp"
#include "image/statistics.hpp"
#include "image/webp_animation.hpp"
#include "pictures.hpp"

namespace tripod::test {
namespace {

TEST(ContactSheet, ThumbnailsFitAndShowTransparencyAsAChequerboard) {
  EXPECT_EQ(image::thumbnail(flat(160, 90, 77), 50).data, image::to_rgba8(flat(40, 22, 77)).data);
  const Image clear = image::thumbnail(image::blank_image({16, 16}));
  EXPECT_TRUE(image::is_opaque(clear));
  EXPECT_NE(clear.samples<std::uint32_t>()[0], clear.samples<std::uint32_t>()[8]);
}

TEST(ContactSheet, ShowsEachPictureOverItsLabel) {
  const std::vector<image::SheetEntry> entries{
      {flat(100, 50, 60), "-"}, {flat(100, 50, 120), ""}, {flat(100, 50, 180), std::string(99, 'w') + "\xC3\xA9\n"}};
  const Image sheet = image::contact_sheet(entries);
  EXPECT_EQ(image::mean_level(sheet, Rect{116, 8, 100, 50}), 120);
  EXPECT_EQ(image::mean_level(sheet, Rect{8, 84, 100, 50}), 180);
  const auto ink = [&](const Rect& box) { return image::band_count(sheet, {255, 255}, box); };
  EXPECT_EQ(ink({8, 58, 100, 26}), 3 * 4);
  EXPECT_GT(ink({8, 134, 100, 26}), 100);
  EXPECT_EQ(ink({108, 0, 116, 160}), 0);
}

TEST(WebpAnimation, KeepsEveryFrameAndTheTotalDuration) {
  const Image pictures[] = {noise({20, 10, 4}), flat(20, 10, 5), flat(20, 10, 5)};
  std::vector<std::vector<std::byte>> frames;
  for (const Image& picture : pictures) frames.push_back(encode_image(picture, ImageFormat::webp));
  const auto file = image::animate_webp(frames, 1.0 / 60);

  const WebPData data{reinterpret_cast<const std::uint8_t*>(file.data()), file.size()};
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxCreate(&data, 0), WebPMuxDelete);
  int milliseconds = 0;
  for (std::uint32_t i = 0; i < 3; ++i) {
    WebPMuxFrameInfo frame{};
    ASSERT_EQ(WebPMuxGetFrame(mux.get(), i + 1, &frame), WEBP_MUX_OK);
    EXPECT_EQ(decode_image(std::as_bytes(std::span(frame.bitstream.bytes, frame.bitstream.size))).data,
              pictures[i].data);
    milliseconds += frame.duration;
    WebPDataClear(&frame.bitstream);
  }
  EXPECT_EQ(milliseconds, 50);
}

}  // namespace
}  // namespace tripod::test
