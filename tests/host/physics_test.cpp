#include <fstream>
#include <future>

#include "host/stage.hpp"
#include "support.hpp"
#include "tripod/session.hpp"

namespace tripod {
namespace {

constexpr auto heap = R"(
  scene.plane { size = 40, body = "static" }
  scene.box { size = { 40, 3, 1 }, position = { 0, 1.5, -4 }, body = "static" }
  for i = 1, 30 do
    local make = ({ scene.box, scene.sphere, scene.cone })[i % 3 + 1]
    make { position = { math.random() * 3 - 1.5, 0.5 * i, math.random() * 2 }, rotation = { 7 * i, 0, i }, body = "dynamic" }
  end)";

class PhysicsTest : public testing::Test {
 protected:
  Request request(const std::string& name, const std::string& script) const {
    std::ofstream(folder_ / name) << script;
    return {.scene = folder_ / name,
            .options = {{"backend", "null"}, {"frames", "120"}, {"spawn", "0,1.6,4,0"}, {"walk", "9:1"}}};
  }

  test::TempDir folder_;
};

TEST_F(PhysicsTest, ARunIsTheSameAfterOthersInItsSessionAndBesideOneOnAnotherThread) {
  const Request tumbling = request("heap.lua", heap);
  Session session;
  const std::string first = to_json(session.run(tumbling));
  EXPECT_NE(to_json(session.run(request("moon.lua", std::string(heap) + " scene.physics { gravity = { 0, -2, 0 } }"))),
            first);
  auto beside = std::async(std::launch::async, [&] { return to_json(Session().run(tumbling)); });
  EXPECT_EQ(to_json(session.run(tumbling)), first);
  EXPECT_EQ(beside.get(), first);
}

TEST_F(PhysicsTest, AReloadedSceneCatchesUpWithItsBodiesAndItsWalk) {
  host::Resources resources;
  const auto stage_of = [&](const Request& job) { return host::Stage(job, resources, Deadline::max()); };
  const auto run_to = [](host::Stage& stage, std::uint32_t last) {
    host::Moment moment;
    for (std::uint32_t frame = 0; frame <= last; ++frame) moment = stage.step(frame, frame * stage.settings().step);
    return moment;
  };
  const Request edited =
      request("edited.lua", std::string(heap) + " scene.box { position = { 0, 0.5, 3 }, body = {} }");
  host::Stage old = stage_of(request("heap.lua", heap)), reloaded = stage_of(edited), fresh = stage_of(edited);
  const host::Moment reached = run_to(old, 90);

  EXPECT_EQ(reloaded.catch_up(old, reached).view.eye, run_to(fresh, 90).view.eye);
  const glm::dvec3 next_eye = fresh.step(91, 91.0 / 60).view.eye;
  EXPECT_EQ(reloaded.step(91, 91.0 / 60).view.eye, next_eye);
  EXPECT_NE(old.step(91, 91.0 / 60).view.eye, next_eye);
  EXPECT_EQ(scene::place_nodes(reloaded.scene()).world, scene::place_nodes(fresh.scene()).world);
}

}  // namespace
}  // namespace tripod
