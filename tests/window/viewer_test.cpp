#include "window/viewer.hpp"

#include <fstream>

#include "support.hpp"

namespace tripod::window {
namespace {

/// What a display reports at one poll.
struct Turn {
  glm::ivec2 size;
  std::vector<Action> actions;
};

/// A headless surface whose size and keys follow a script, and which is then closed.
class ScriptedDisplay final : public Display {
 public:
  explicit ScriptedDisplay(std::vector<Turn> turns) : turns_(std::move(turns)) {}

  const char* extension() const override { return surface_->extension(); }
  gpu::Owned<VkSurfaceKHR> open(const gpu::Instance& instance, const std::string& title, glm::ivec2 size) override {
    return surface_->open(instance, title, size);
  }
  glm::ivec2 size() const override { return now_.size; }
  Input poll(std::chrono::milliseconds) override {
    now_ = polls_ < turns_.size() ? turns_[polls_++] : Turn{{}, {Action::quit}};
    return {.actions = now_.actions};
  }

 private:
  std::unique_ptr<Display> surface_ = headless_display();
  std::vector<Turn> turns_;
  std::size_t polls_ = 0;
  Turn now_{};
};

class ViewerTest : public testing::TestWithParam<const char*> {
 protected:
  ViewerTest() {
    std::filesystem::current_path(folder_.path());
    std::ofstream("scene.lua") << "scene.box {}";
  }
  ~ViewerTest() override { std::filesystem::current_path(home_); }

  static Request request(Options more) {
    more.insert(more.begin(), {{"device", "software"}, {"validate", "true"}, {"turntable", "90"}, {"size", "48x32"}});
    return {.scene = "scene.lua", .options = std::move(more)};
  }

  Report view(std::vector<Turn> turns) {
    const Request viewed = request({{"profile", GetParam()}});
    const host::Settings settings = host::resolve_settings(viewed);
    ScriptedDisplay display(std::move(turns));
    Session session;
    session.resources().open_engine(settings, {.surface = display.extension()});
    const Observer nobody;
    return Viewer(viewed, settings, session.resources(), display, nobody).run();
  }

  static std::string hash_of_capture(Options options) {
    return Session().capture(request(std::move(options))).captures.at(0).hash;
  }

  std::filesystem::path home_ = std::filesystem::current_path();
  test::TempDir folder_;
};

TEST_P(ViewerTest, AScreenshotAskedForBeforeTheFirstFrameWaitsForIt) {
  const Report report = view({{{0, 0}, {Action::screenshot}}, {{0, 0}}, {{48, 32}}, {{48, 32}}});
  ASSERT_EQ(report.captures.size(), 1);
  EXPECT_EQ(report.captures[0].frame, 0);
  EXPECT_EQ(report.captures[0].hash, hash_of_capture({}));
  EXPECT_TRUE(std::filesystem::exists("screenshot-1.png"));
}

TEST_P(ViewerTest, OnADenserScreenTheFrameHasEveryPixel) {
  const Report report = view({{{48, 32}}, {{96, 64}, {Action::screenshot}}});
  EXPECT_EQ(report.captures.at(0).hash, hash_of_capture({{"size", "96x64"}, {"frames", "2"}}));
  EXPECT_EQ(report.counters.at("swapchains_built"), 2);
}

INSTANTIATE_TEST_SUITE_P(Profiles, ViewerTest, testing::Values("direct", "readback"));

TEST(Panel, ItsTextGrowsWithTheDisplaysScale) {
  const Panel panel{.visible = true, .heading = "final"};
  const ImageShape usual = panel.draw({}, {1600, 900}, 1).shape, dense = panel.draw({}, {3200, 1800}, 2).shape;
  EXPECT_EQ(dense.width, 2 * usual.width);
  EXPECT_EQ(dense.height, 2 * usual.height);
}

}  // namespace
}  // namespace tripod::window
