#include <nlohmann/json.hpp>

#include "scene/choose.hpp"
#include "scene/describe.hpp"
#include "scene/model.hpp"

namespace tripod::test {
namespace {

using namespace scene;
using namespace testing;

TEST(Choose, PrefersANameToAnIndexAndListsWhatThereIs) {
  const std::vector<std::string> names{"Front", "0", ""};
  EXPECT_EQ(choose("camera", names, "0"), 1);
  EXPECT_EQ(choose("camera", names, "2"), 2);
  EXPECT_EQ(error_from([&] { choose("camera", names, "3"); }),
            R"(there is no camera "3"; the file has 0 "Front", 1 "0", 2)");
}

TEST(Hierarchy, ChildrenInheritTransformsAndVisibility) {
  Model model;
  model.set("/scenes/0/nodes", "[2]").set("/nodes/0/translation", "[1, 0, 0]");
  model.set("/nodes/1", R"({"children": [0], "scale": [2, 2, 2], "rotation": [0, 0, 3, 3],
                            "extensions": {"KHR_node_visibility": {"visible": false}}})");
  model.set("/nodes/2", R"({"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]})");
  const Scene scene = model.load();
  const Placement placement = place_nodes(scene);
  EXPECT_THAT(scene.order, ElementsAre(2, 1, 0));
  EXPECT_THAT(glm::dvec3(placement.world[0][3]), IsAt(0, 2, 5));
  EXPECT_THAT(placement.visible, ElementsAre(false, false, true));
}

TEST(Hierarchy, ALongChainOfNodesLoads) {
  constexpr int length = 100'000;
  std::string text = R"({"asset": {"version": "2.0"}, "nodes": [)";
  for (int node = 1; node < length; ++node)
    text += R"({"translation": [1, 0, 0], "children": [)" + std::to_string(node) + "]},";
  const Model model;
  EXPECT_EQ(place_nodes(load_gltf(model.write("chain.gltf", text + "{}]}"))).world.back()[3].x, length - 1);
}

TEST(Json, ALargeNumberMayBeWrittenAsAnInteger) {
  const Model model;
  const auto path =
      model.write("far.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"scale": [1, 1, -100000000000000000000]}]})");
  EXPECT_EQ(load_gltf(path).nodes[0].scale.z, -1e20);
}

TEST(Hierarchy, ASceneIsChosenByNameOrIndex) {
  Model model;
  model.set("/nodes/1", "{}").set("/scenes/1", R"({"name": "Night", "nodes": [1, 1]})").set("/scene", 1);
  EXPECT_THAT(model.load().order, ElementsAre(1));
  EXPECT_THAT(model.load({.scene = "0"}).order, ElementsAre(0));
  EXPECT_THAT(model.error({.scene = "Day"}), HasSubstr(R"(1 "Night")"));
}

TEST(Materials, VariantsReplaceThem) {
  Model model;
  model.set("/materials", "[{}, {}]").set("@/material", 0);
  model.set("/extensions/KHR_materials_variants/variants", R"([{"name": "Red"}, {"name": "Blue"}])");
  model.set("@/extensions/KHR_materials_variants/mappings", R"([{"material": 1, "variants": [1]}])");
  EXPECT_EQ(model.load({.variant = "Blue"}).meshes[0].primitives[0].material, 1);
  EXPECT_EQ(model.load({.variant = "Red"}).meshes[0].primitives[0].material, 0);
  EXPECT_EQ(model.load().meshes[0].primitives[0].material, 0);
}

TEST(Materials, TexturesCarryTheirSamplerTransformAndUvSet) {
  Model model;
  model.write("oak.png", png());
  model.texture("oak.png")
      .set("/textures/0/sampler", 0)
      .set("/samplers/0", R"({"magFilter": 9728, "minFilter": 9986, "wrapT": 33648})");
  model.set("/materials/0/extensions/KHR_materials_sheen", R"({"sheenColorFactor": [0.5, 2, 0], "sheenColorTexture":
    {"index": 0, "extensions": {"KHR_texture_transform": {"texCoord": 2, "scale": [3, 4]}}}})");
  const Scene scene = model.load();
  const Texture& texture = scene.materials[0].texture(Slot::sheen_color);
  EXPECT_THAT(texture.sampler, FieldsAre(Wrap::repeat, Wrap::mirror, false, false, MipFilter::linear));
  EXPECT_EQ(texture.scale, glm::vec2(3, 4));
  EXPECT_THAT(scene.materials[0].sheen_color, IsAt(0.5, 1, 0));
  EXPECT_THAT(scene.warnings,
              IsSupersetOf({HasSubstr("has no TEXCOORD_2"), HasSubstr("sheenColorFactor: 2 is out of range")}));
}

TEST(Materials, SpecularGlossinessReplacesMetallicRoughness) {
  Model model;
  model.texture("gone.png").set("/materials/0/pbrMetallicRoughness/baseColorFactor", "[0, 0, 0, 0]");
  model.set("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor", "0.75");
  const Material material = model.load().materials[0];
  EXPECT_TRUE(material.specular_glossiness);
  EXPECT_EQ(material.roughness, 0.25F);
  EXPECT_EQ(material.base_color, glm::vec4(1));
  EXPECT_EQ(material.texture(Slot::base_color).image, -1);
}

TEST(Warnings, RepeatsAreCountedAndNotAllListed) {
  Model model;
  for (int i = 0; i < 10; ++i) model.set("/meshes/0/primitives/-", R"({"attributes": {}})");
  const Scene scene = model.load();
  EXPECT_EQ(scene.fallbacks.at("skipped_primitives"), 10);
  EXPECT_THAT(scene.warnings, AllOf(SizeIs(5), Contains("model.gltf: skipped_primitives: 7 more, not listed")));
}

TEST(Describe, ReportsWhatTheFileHolds) {
  Model model;
  model.set("/extensionsUsed", R"(["ACME_fur"])").set("/nodes/1/mesh", 0).set("/scenes/0/nodes", "[0, 1]");
  model.set("/cameras/0", R"({"name": "Top", "type": "orthographic", "orthographic": {"xmag": 2}})");
  const auto info = describe(model.channel("translation", {0, 2}, {0, 0, 0, 0, 0, 3}).load());
  EXPECT_EQ(info["bounds"]["max"].dump(), "[1.0,1.0,3.0]");
  EXPECT_EQ(info["counts"]["triangles"], 2);
  EXPECT_EQ(info["cameras"].dump(), R"([{"index":0,"name":"Top","type":"orthographic"}])");
  EXPECT_EQ(info["animations"][0]["duration"], 2);
  EXPECT_EQ(info["warnings"][0], "model.gltf: extensionsUsed[0]: ACME_fur is not supported, and is ignored");
}

}  // namespace
}  // namespace tripod::test
