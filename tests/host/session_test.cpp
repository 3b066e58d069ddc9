#include "tripod/session.hpp"

#include <fstream>

#include "support.hpp"

namespace tripod {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SessionTest : public testing::Test {
 protected:
  SessionTest() { std::ofstream(folder_ / "scene.lua") << "scene.plane { size = 20 } scene.box {}"; }

  Request request(Options more) const {
    more.insert(more.begin(), {{"size", "32x32"}, {"device", "software"}, {"spawn", "0,1,5,0"}});
    return {.scene = folder_ / "scene.lua", .options = std::move(more)};
  }

  test::TempDir folder_;
  Session session_;
};

struct Stride final : InputSource {
  std::vector<Leg> sample(double delta) override {
    deltas.push_back(delta);
    return {{.seconds = delta, .forward = 1}};
  }
  std::vector<double> deltas;
};

TEST_F(SessionTest, AnInputSourceIsSampledOnceAFrameAndSteersAsAWalkDoes) {
  const auto stride = std::make_shared<Stride>();
  Request steered = request({{"frames", "4"}, {"fixed-step", "0.125"}, {"walk", "9:-1"}});
  steered.input = stride;
  const Report report = session_.capture(steered);
  EXPECT_THAT(stride->deltas, ElementsAre(0, 0.125, 0.125, 0.125));
  EXPECT_THAT(report.camera.eye, ElementsAre(0, 1, 5 - 4.5 * 0.375));
  const Report walked = session_.capture(request({{"frames", "4"}, {"fixed-step", "0.125"}, {"walk", "9:1"}}));
  EXPECT_EQ(report.captures.at(0).hash, walked.captures.at(0).hash);
}

TEST_F(SessionTest, ARequestedCaptureIsTheRunThatEndsThere) {
  const auto ask = [](PendingFrame& frame) {
    if (frame.index == 3) frame.request_capture("third");
  };
  const Report report =
      session_.capture(request({{"walk", "1:1"}, {"pass", "motion"}, {"frames", "9"}}), {.frame = ask});
  const Report shorter = session_.capture(request({{"walk", "1:1"}, {"pass", "motion"}, {"frames", "4"}}));
  ASSERT_EQ(report.captures.size(), 2);
  EXPECT_EQ(report.captures[0].name, "third");
  EXPECT_EQ(report.captures[0].image.data, shorter.captures.at(0).image.data);
}

TEST_F(SessionTest, ARequestedNameCannotBeAPath) {
  const Observer observer{.frame = [](PendingFrame& frame) { frame.request_capture("../up"); }};
  EXPECT_THAT(test::error_from([&] { session_.capture(request({}), observer); }), HasSubstr("a name is of letters"));
}

TEST_F(SessionTest, StreamedCapturesComeInOrderAndAreNotKept) {
  const Request strip = request({{"walk", "1:1"}, {"strip", "0-19"}});
  std::vector<Capture> streamed;
  const Report report =
      session_.capture(strip, {.capture = [&](Capture capture) { streamed.push_back(std::move(capture)); }});
  const Report held = session_.capture(strip);
  ASSERT_EQ(streamed.size(), 20);
  for (std::size_t i = 0; i < streamed.size(); ++i) {
    EXPECT_EQ(streamed[i].image.data, held.captures.at(i).image.data);
    EXPECT_EQ(report.captures.at(i).hash, held.captures.at(i).hash);
    EXPECT_TRUE(report.captures.at(i).image.data.empty());
  }
}

TEST_F(SessionTest, TemporalEffectsCarryNothingFromOneRequestToTheNext) {
  const Request first = request({{"aa", "taa"}, {"exposure", "auto"}, {"frames", "3"}});
  const Report before = session_.capture(first);
  session_.run(request(
      {{"aa", "taa"}, {"exposure", "auto"}, {"frames", "6"}, {"walk", "1:1:0:0:-200"}, {"gpu-profile", "true"}}));
  const Report after = session_.capture(first);
  EXPECT_EQ(after.captures.at(0).hash, before.captures.at(0).hash);
  EXPECT_EQ(after.exposure, before.exposure);
  EXPECT_FALSE(after.timings);
}

}  // namespace
}  // namespace tripod
