#include "tripod/painter.hpp"

#include <fstream>

#include "gpu/vulkan.hpp"
#include "support.hpp"
#include "tripod/view.hpp"

namespace tripod {
namespace {

/// Paints the scene on even frames, and white on odd ones.
class Blinker final : public Painter {
 public:
  Blinker(const PainterDevice& gpu, bool overlaps, std::vector<std::uint32_t>& slots)
      : scene_(gpu.scene),
        clear_(
            reinterpret_cast<PFN_vkCmdClearColorImage>(gpu::loader().get_proc(gpu.instance, "vkCmdClearColorImage"))),
        overlaps_(overlaps),
        slots_(slots) {}

  bool overlaps_frames() const override { return overlaps_; }

  void paint(const Canvas& canvas) override {
    slots_.push_back(canvas.slot);
    if (scene_ && canvas.frame % 2 == 0) return scene_->paint(canvas);
    const VkClearColorValue white{.float32 = {1, 1, 1, 1}};
    clear_(canvas.commands, canvas.image, VK_IMAGE_LAYOUT_GENERAL, &white, 1, &gpu::whole_image);
  }

 private:
  Painter* scene_;
  PFN_vkCmdClearColorImage clear_;
  bool overlaps_;
  std::vector<std::uint32_t>& slots_;
};

class PainterTest : public testing::Test {
 protected:
  Request request(Options more, bool overlaps = false) {
    more.insert(more.begin(), {{"device", "software"}, {"validate", "true"}, {"turntable", "90"}, {"size", "48x32"}});
    return {.options = std::move(more), .painter = [=, this](const PainterDevice& gpu) {
              return std::make_unique<Blinker>(gpu, overlaps, slots_);
            }};
  }

  test::TempDir folder_;
  std::vector<std::uint32_t> slots_;
  Session session_;
};

TEST_F(PainterTest, TheSceneRendererIsAPainterThatGivesThePixelsOfACapture) {
  Request painted = request({{"strip", "1-2"}, {"aa", "taa"}});
  painted.scene = folder_ / "scene.lua";
  std::ofstream(painted.scene) << "scene.box {}";
  const Report report = session_.capture(painted), plain = session_.capture({painted.scene, painted.options});
  EXPECT_THAT(report.captures.at(0).image.data, testing::Each(std::byte{255}));
  EXPECT_EQ(report.captures.at(1).hash, plain.captures.at(1).hash);
  EXPECT_EQ(report.counters.at("pixels_shaded"), plain.counters.at("pixels_shaded"));
}

TEST_F(PainterTest, FramesOverlapOnlyIfThePainterAllowsIt) {
  const Options window{{"surface", "headless"}, {"profile", "direct"}, {"frames", "5"}};
  EXPECT_EQ(view(session_, request(window, true)).counters.at("frames_overlapped"), 4);
  EXPECT_THAT(slots_, testing::ElementsAre(0, 1, 0, 1, 0));
  EXPECT_EQ(view(session_, request(window, false)).counters.at("frames_overlapped"), 0);
}

}  // namespace
}  // namespace tripod
