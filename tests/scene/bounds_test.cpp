#include "scene/bounds.hpp"

#include <numbers>
#include <random>

#include "scene/animation.hpp"
#include "scene/model.hpp"

namespace tripod::test {
namespace {

using namespace scene;
using namespace testing;

Box bounds_of(const Model& model) {
  const Scene scene = model.load();
  return scene_bounds(scene, choose_animations(scene, ""));
}

TEST(Bounds, AreTightAndPreciseFarFromTheOriginWhateverTheAccessorClaims) {
  Model model;
  model.set("/accessors/0/min", "[-9, -9, -9]").set("/accessors/0/max", "[0, 0, 0]");
  model.set("/nodes/0/rotation", "[0, 0, 0.3826834323650898, 0.9238795325112867]")
      .set("/nodes/0/translation", "[1e6, 0, 0]");
  const double half = std::numbers::sqrt2 / 2;
  EXPECT_THAT(bounds_of(model), FieldsAre(IsAt(1e6 - half, 0, 0, 1e-9), IsAt(1e6 + half, half, 0, 1e-9)));
}

TEST(Bounds, LeaveOutWhatIsNeverVisible) {
  Model model;
  model.set("/nodes/0/extensions/KHR_node_visibility/visible", "false");
  EXPECT_TRUE(bounds_of(model).empty());
  model.channel("/nodes/0/extensions/KHR_node_visibility/visible", {0, 1, 2}, {0, 1, 0}, "STEP");
  EXPECT_THAT(bounds_of(model).max, IsAt(1, 1, 0));
}

TEST(Bounds, CoverABriefKeyInALongAnimationAndNotTheRestPose) {
  Model model;
  model.set("/nodes/0/translation", "[-50, 0, 0]");
  model.channel("translation", {0, 100, 100.01, 100.02, 3600}, {0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0});
  EXPECT_THAT(bounds_of(model), FieldsAre(IsAt(0, 0, 0), IsAt(1, 1, 7)));
}

TEST(Bounds, CoverTheSweepBetweenRotationKeys) {
  Model model;
  model.channel("rotation", {0, 1}, {0, 0, 0, 1, 0, 0.9961947, 0, 0.0871557});
  EXPECT_NEAR(bounds_of(model).min.z, -1, 1e-3);
}

TEST(Bounds, FollowMorphTargetsThenJointsAndIgnoreTheSkinnedNodesTransform) {
  Model model;
  model.set("/nodes", R"([{"mesh": 0, "skin": 0, "scale": [9, 9, 9], "weights": [0.5]}, {}, {"scale": [3, 1, 1]}])");
  model.set("/skins/0/joints", "[1, 2]")
      .set("@/targets/0/POSITION", model.accessor("VEC3", {0, 0, 0, 2, 0, 0, 0, 0, 0}));
  model.set("@/attributes/JOINTS_0", model.accessor<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}));
  model.set("@/attributes/WEIGHTS_0", model.accessor("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}));
  EXPECT_THAT(bounds_of(model), FieldsAre(IsAt(0, 0, 0), IsAt(4, 1, 0)));
}

TEST(Bounds, OfManyInstancesEqualThoseOfAllTheirVertices) {
  std::mt19937 random(1);
  const auto numbers = [&](std::size_t count) {
    std::vector<float> values(count);
    for (float& value : values) value = std::uniform_real_distribution<float>(-3, 3)(random);
    return values;
  };
  constexpr std::size_t count = 500;
  const std::vector<float> t = numbers(count * 3), r = numbers(count * 4), s = numbers(count * 3);
  Model model;
  const std::string attributes = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/";
  model.set(attributes + "TRANSLATION", model.accessor("VEC3", t))
      .set(attributes + "ROTATION", model.accessor("VEC4", r));
  model.set(attributes + "SCALE", model.accessor("VEC3", s)).set("/nodes/0/scale", "[2, 2, 2]");

  Box expected;
  for (std::size_t i = 0; i < count; ++i) {
    const auto turn = glm::normalize(glm::dquat::wxyz(r[i * 4 + 3], r[i * 4], r[i * 4 + 1], r[i * 4 + 2]));
    for (const glm::dvec3 scaled : {glm::dvec3(0), glm::dvec3(s[i * 3], 0, 0), glm::dvec3(0, s[i * 3 + 1], 0)}) {
      expected.add(2.0 * (turn * scaled + glm::dvec3(t[i * 3], t[i * 3 + 1], t[i * 3 + 2])));
    }
  }
  EXPECT_THAT(bounds_of(model), FieldsAre(IsNear(expected.min, 1e-9), IsNear(expected.max, 1e-9)));
}

}  // namespace
}  // namespace tripod::test
