#include <cmath>

#include "scene/model.hpp"

namespace tripod::test {
namespace {

using namespace testing;

TEST(Refusals, GiveTheFileTheJsonPathAndTheCause) {
  const std::array<const char*, 3> cases[] = {
      {"/asset/version", R"("1.0")", "asset.version: glTF 1.0 is not supported"},
      {"/extensionsRequired", R"(["KHR_materials_unlit", "ACME_fur"])",
       "extensionsRequired[1]: the file requires ACME_fur"},
      {"/scene", "1", "scene: index 1 is out of range"},
      {"/nodes/0/mesh", "-1", "nodes[0].mesh: must be a whole number"},
      {"/nodes/0/scale", "[1, 1]", "nodes[0].scale: must have 3 numbers"},
      {"/nodes/0/scale", "[1, null, 1]", "nodes[0].scale[1]: must be a finite number"},
      {"/nodes/0/translation", "[0, 0, 1e300]", "nodes[0].translation[2]: 1e+300 is too large"},
      {"/nodes/0/children", "[0]", "nodes[0].children: the node is its own ancestor"},
      {"/nodes", R"([{}, {}, {"children": [3, 1]}, {"children": [2]}])",
       "nodes[2].children: the node is its own ancestor"},
      {"/nodes", R"([{"children": [2]}, {"children": [2]}, {}])", "nodes[1].children[0]: nodes[2] is already a child"},
      {"/nodes", R"([{"children": [1], "scale": [1e30, 1, 1]}, {"scale": [1e30, 1, 1]}])", "nodes[1]: its transform"},
      {"@/material", "0", "meshes[0].primitives[0].material: index 0 is out of range"},
      {"@/mode", "7", "meshes[0].primitives[0].mode: must be from 0 to 6"},
      {"/accessors/0/count", "4", "accessors[0]: its count and byteOffset need 48 bytes, but bufferViews[0] has 36"},
      {"/accessors/0/count", "1e18", "accessors[0].count: 1e+18 is too large"},
      {"/accessors/0/type", R"("VEC2")", "accessors[0].type: POSITION cannot be VEC2"},
      {"/accessors/0", R"({"type": "VEC3", "count": 3})", "accessors[0].componentType: is missing"},
      {"/accessors/0", R"({"type": "VEC3", "componentType": 5126, "count": 150000000})",
       "meshes[0].primitives[0]: the decoded data would pass the limit"},
      {"/bufferViews/0/byteOffset", "4", "bufferViews[0]: ends at byte 40"},
      {"/bufferViews/0/byteStride", "4", "accessors[0]: its elements have 12 bytes"},
      {"/buffers/0/byteLength", "40", "buffers[0]: truncated: byteLength is 40, but data.bin has 36 bytes"},
      {"@/extensions/KHR_draco_mesh_compression", R"({"bufferView": 0})",
       "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression: the Draco data is corrupt"},
  };
  for (const auto& [pointer, value, message] : cases) {
    EXPECT_THAT(Model().set(pointer, value).error(), HasSubstr(std::string("model.gltf: ") + message));
  }
}

TEST(Refusals, CoverTheDataAsWellAsTheJson) {
  Model model;
  model.set("@/indices", model.accessor<std::uint16_t>("SCALAR", {0, 1, 3}));
  EXPECT_THAT(model.error(), HasSubstr("meshes[0].primitives[0].indices: index 3 is out of range"));
  model.set("@/indices", "null").set("@/attributes/NORMAL", model.accessor("VEC3", {0, 0, 1}));
  EXPECT_THAT(model.error(), HasSubstr("NORMAL has 1 elements, but the primitive has 3 vertices"));
  model.set("@/attributes/POSITION", model.accessor("VEC3", {0, 0, 0, 0, INFINITY, 0, 0, 0, 0}));
  EXPECT_THAT(model.error(), HasSubstr("accessors[3]: holds a position that is NaN or infinite"));
  EXPECT_THAT(Model().channel("scale", {1, 0}, {1, 1, 1, 2, 2, 2}).error(),
              HasSubstr("samplers[0].input: needs key times"));
  EXPECT_THAT(Model().channel("scale", {0, 1}, {1, 1, 1}).error(), HasSubstr("samplers[0].output: has 3 numbers"));
}

TEST(Refusals, LocateFaultsInTheText) {
  const Model model;
  EXPECT_THAT(model.error_of("{\"nodes\": [{},\n {\"scale\": [1, NaN, 1]}]}"),
              HasSubstr("nodes[1].scale[1]: invalid JSON at line 2, column 16: NaN"));
  EXPECT_THAT(model.error_of(R"({"nodes": [{"scale": [1e999]}]})"), HasSubstr("nodes[0].scale[0]: invalid JSON"));
  EXPECT_THAT(model.error_of("{\"name\": \"ch\xEAne\"}"), HasSubstr("not UTF-8"));
  EXPECT_THAT(model.error_of(std::string("\xFF\xFE{\0}\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(model.error_of("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
}

TEST(Refusals, NestingIsLimitedAt256Levels) {
  const auto nested = [](std::size_t levels) {
    return R"({"asset": {"version": "2.0"}, "extras": )" + std::string(levels - 1, '[') +
           "123456789012345678901234567890" + std::string(levels - 1, ']') + "}";
  };
  EXPECT_EQ(Model().error_of(nested(256)), "no error");
  EXPECT_THAT(Model().error_of(nested(257)), AllOf(HasSubstr("extras[0][0]"), HasSubstr("limit of 256 levels")));
}

TEST(Refusals, InstancesCannotMultiplyASmallFilePastTheLimits) {
  Model model;
  model.set("/accessors/1", R"({"type": "VEC3", "componentType": 5126, "count": 100000})");
  model.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", 1);
  model.set("@/indices", model.accessor("SCALAR", std::vector<std::uint8_t>(90'000)));
  EXPECT_THAT(model.error(), HasSubstr("nodes: they draw more than the limit of 2000000000 triangles"));
  for (int i = 0; i < 700; ++i) model.set("/meshes/0/primitives/-", R"({"attributes": {"POSITION": 0}})");
  EXPECT_THAT(model.error(), HasSubstr("limit of 64000000 primitives"));
}

TEST(Refusals, AFileCutShortAnywhereIsRefused) {
  const Model model;
  for (const std::string& whole : {model.glb(), model.text()}) {
    for (std::size_t size = 4; size < whole.size(); size += 7) {
      EXPECT_THAT(model.error_of(whole.substr(0, size)), HasSubstr("truncated")) << size;
    }
  }
}

}  // namespace
}  // namespace tripod::test
