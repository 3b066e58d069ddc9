#include "scene/animation.hpp"

#include <numbers>

#include "scene/model.hpp"

namespace tripod::test {
namespace {

using namespace scene;
using namespace testing;

Scene posed(const Model& model, double seconds) {
  Scene scene = model.load();
  animate(scene, choose_animations(scene, ""), seconds);
  return scene;
}

double x_at(const Model& model, double seconds) { return posed(model, seconds).nodes[0].translation.x; }

TEST(Animation, LoopsAndShowsTheLastKeyAtItsEnd) {
  Model model;
  model.channel("translation", {1, 3}, {10, 0, 0, 20, 0, 0});
  EXPECT_EQ(x_at(model, 0), 10);
  EXPECT_EQ(x_at(model, 1.5), 12.5);
  EXPECT_EQ(x_at(model, 3), 20);
  EXPECT_EQ(x_at(model, 5), 15);
}

TEST(Animation, AFrameOnAKeyShowsThatKeyWhicheverWayItsTimeWasRounded) {
  std::vector<float> times, values;
  for (int frame = 0; frame <= 50; ++frame) {
    times.push_back(static_cast<float>(frame) / 60);
    values.insert(values.end(), 3, static_cast<float>(frame));
  }
  Scene scene = Model().channel("translation", times, values, "STEP").load();
  for (int frame = 0; frame <= 50; ++frame) {
    animate(scene, std::array{0}, frame * (1.0 / 60));
    EXPECT_EQ(scene.nodes[0].translation.x, frame);
  }
}

TEST(Animation, ACubicSplineReproducesACubic) {
  Model model;  // x = t^3, with slopes 3 and 27 at t = 1 and 3.
  model.channel("translation", {1, 3}, {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}, "CUBICSPLINE");
  EXPECT_NEAR(x_at(model, 1.5), 3.375, 1e-12);
}

TEST(Animation, RotationsTurnEvenlyAlongTheShorterArc) {
  Model model;
  model.channel("rotation", {0, 1}, {0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F});
  const double angle = std::numbers::pi / 8;
  EXPECT_THAT(posed(model, 0.25).nodes[0].rotation * glm::dvec3(1, 0, 0), IsAt(std::cos(angle), std::sin(angle), 0));
}

TEST(Animation, ANodeWithAMatrixKeepsThePartsThatAreNotAnimated) {
  Model model;
  model.set("/nodes/0/matrix", "[0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 9, 9, 9, 1]")
      .channel("translation", {0}, {0, 0, 4});
  EXPECT_THAT(glm::dvec3(place_nodes(posed(model, 0)).world[0] * glm::dvec4(1, 1, 1, 1)), IsAt(3, 2, 5));
}

TEST(Animation, PointersDriveMaterialsTexturesLightsCamerasAndVisibility) {
  Model model;
  model.set("/materials/0", "{}").set("/extensions/KHR_lights_punctual/lights/0/type", R"("spot")");
  model.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1}})").set("@/targets", "[{}, {}]");
  model.channel("/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", {0, 1}, {0, 1});
  model.channel("/cameras/0/perspective/yfov", {0, 1}, {1, 2}).channel("/nodes/0/weights/1", {0, 1}, {0, 4});
  model.channel("/nodes/0/extensions/KHR_node_visibility/visible", {0, 1}, {0, 1}, "STEP");
  model.channel("/materials/0/emissiveFactor", {0, 1}, {0, 0, 0, 1, 0.5, 0});
  model.channel("/materials/0/normalTexture/extensions/KHR_texture_transform/offset", {0, 1}, {0, 0, 2, 4});
  model.channel("/materials/7/emissiveFactor", {0}, {0, 0, 0});

  const Scene scene = posed(model, 0.5);
  EXPECT_EQ(scene.lights[0].outer_cone, 0.5F);
  EXPECT_EQ(scene.cameras[0].yfov, 1.5F);
  EXPECT_THAT(scene.nodes[0].weights, ElementsAre(0, 2));
  EXPECT_FALSE(scene.nodes[0].visible);
  EXPECT_THAT(scene.materials[0].emissive, IsAt(0.5, 0.25, 0));
  EXPECT_EQ(scene.materials[0].texture(Slot::normal).offset, glm::vec2(1, 2));
  EXPECT_EQ(scene.fallbacks.at("ignored_channels"), 1);
}

TEST(Animation, IsChosenByNameIndexAllOrNone) {
  const Scene scene = Model().set("/animations", R"([{"name": "Walk"}, {"name": "Run"}])").load();
  EXPECT_THAT(choose_animations(scene, ""), ElementsAre(0));
  EXPECT_THAT(choose_animations(scene, "Run"), ElementsAre(1));
  EXPECT_THAT(choose_animations(scene, "all"), ElementsAre(0, 1));
  EXPECT_THAT(choose_animations(scene, "none"), IsEmpty());
  EXPECT_THAT(error_from([&] { choose_animations(scene, "Fly"); }), HasSubstr(R"(0 "Walk", 1 "Run")"));
}

}  // namespace
}  // namespace tripod::test
