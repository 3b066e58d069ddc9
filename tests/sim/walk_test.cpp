#include "sim/walk.hpp"

#include <glm/geometric.hpp>
#include <numbers>
#include <random>

#include "base/file.hpp"
#include "sim/sources.hpp"
#include "support.hpp"

namespace tripod::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Walker walked(std::string_view legs, double step, Walker walker = {}) {
  ScriptedWalk walk(parse_walk(legs).legs);
  while (!walk.finished()) walker.advance(walk.sample(step));
  return walker;
}

TEST(Walker, YawZeroFacesMinusZAndStrafeIsToTheRight) {
  EXPECT_LT(glm::distance(walked("2:1;1:0:0.5", 1.0 / 60).eye, glm::dvec3(2.25, 0, -9)), 1e-9);
  EXPECT_LT(glm::distance(walked("1:1", 1.0 / 60, parse_spawn("0,2,0,90")).eye, glm::dvec3(-4.5, 2, 0)), 1e-9);
}

TEST(Walker, ATurningWalkIsACircleWhateverTheStep) {
  const double radius = walking_speed / (std::numbers::pi / 2);
  for (const double step : {1.0 / 240, 1.0 / 7, 0.9, 5.0})
    EXPECT_LT(glm::distance(walked("0.31:1;2:1:0:90", step).eye, glm::dvec3(-2 * radius, 0, -0.31 * 4.5)), 1e-9)
        << step;
}

TEST(Walker, LookingUpStopsShortOfTheZenithAndLeavesTheWalkLevel) {
  const Walker walker = walked("2:1:0:0:90; 1:0:0:0:-59.9", 0.3);
  EXPECT_EQ(walker.eye.y, 0);
  EXPECT_LT(glm::distance(walker.forward(), glm::dvec3(0, 0.5, -std::numbers::sqrt3 / 2)), 1e-9);
}

TEST(Recording, ReplaysToTheBit) {
  std::mt19937 random(5);
  std::vector<double> deltas(300);
  for (double& delta : deltas) delta = double(1 + random() % 1000) / 30011;
  ScriptedWalk live(parse_walk("0.7:1:0.3:33.3:5; 0.001:-1; 2.2:0.1:-1:-170").legs);
  Recorder recorder(live);
  const Walker spawn = parse_spawn("0.1,1.7,-3,12.5,-4");
  Walker first = spawn;
  std::vector<Walker> path;
  for (const double delta : deltas) {
    first.advance(recorder.sample(delta));
    path.push_back(first);
  }

  const Walk recording = parse_walk(format_recording({spawn, recorder.legs()}));
  ScriptedWalk replay(recording.legs);
  Walker second = recording.spawn.value();
  for (std::size_t frame = 0; frame < deltas.size(); ++frame) {
    second.advance(replay.sample(deltas[frame]));
    ASSERT_EQ(second, path[frame]) << frame;
  }
  EXPECT_TRUE(replay.finished());
}

TEST(Walk, IsReadAsPeopleTypeIt) {
  const test::TempDir folder;
  write_file(folder / "walk.txt", bytes_of("\xEF\xBB\xBF# down the hall\r\n 2 : +1 ;\r\n\r\n.5:::-90 # turn; look\r3"));
  EXPECT_THAT(load_walk(folder / "walk.txt").legs, ElementsAre(Leg{2, 1}, Leg{0.5, 0, 0, -90}, Leg{3}));
  EXPECT_THAT(load_walk("2:1;3;").legs, ElementsAre(Leg{2, 1}, Leg{3}));
}

TEST(Walk, AMistakeNamesTheLegAndTheValue) {
  const auto error = [](const std::string& text) { return test::error_from([&] { load_walk(text); }); };
  EXPECT_THAT(error("1;1,5:1"), HasSubstr("leg 2: seconds is \"1,5\", not a plain number"));
  EXPECT_THAT(error("1:1\r\n1:2"), HasSubstr("line 2: leg 2: forward is 2, but must be from -1 to 1"));
  EXPECT_THAT(error("nan:1"), HasSubstr("seconds is nan"));
  EXPECT_THAT(error(":1"), HasSubstr("seconds is missing"));
  EXPECT_THAT(error("1:0:0:0:0:0"), HasSubstr("more than 5 numbers"));
  EXPECT_THAT(error(";"), HasSubstr("no legs"));
  EXPECT_THAT(error("tripod-input 2;1"), HasSubstr("version \"2\""));
  EXPECT_THAT(error("no-such-walk.txt"), HasSubstr("no-such-walk.txt"));
  EXPECT_THAT(test::error_from([] { parse_spawn("1,2"); }), HasSubstr("Z is missing"));
}

}  // namespace
}  // namespace tripod::sim
