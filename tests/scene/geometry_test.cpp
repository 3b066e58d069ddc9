#include <meshoptimizer.h>

#include <cmath>
#include <format>

#include "scene/model.hpp"
#include "scene/tangents.hpp"

namespace tripod::test {
namespace {

using namespace scene;
using namespace testing;

TEST(Accessors, InterleavedAttributesAreSeparated) {
  Model model;
  const int both = model.accessor("VEC3", {0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 1, 0, 0, 3, 0, 1, 0, 0});
  model.set("/bufferViews/1/byteStride", 24).set("/accessors/1/count", 3);
  model.set("/accessors/2",
            R"({"bufferView": 1, "byteOffset": 12, "type": "VEC3", "componentType": 5126, "count": 3})");
  const Geometry geometry = model.set("@/attributes/POSITION", both).set("@/attributes/NORMAL", 2).geometry();
  EXPECT_THAT(geometry.positions, ElementsAre(IsAt(0, 0, 0), IsAt(2, 0, 0), IsAt(0, 3, 0)));
  EXPECT_THAT(geometry.normals, ElementsAre(IsAt(0, 0, 1), IsAt(0, 1, 0), IsAt(1, 0, 0)));
}

TEST(Accessors, IntegersAreDequantised) {
  Model model;
  model.set("@/attributes/POSITION", model.accessor<std::int16_t>("VEC3", {-7, 0, 0, 300, 0, 0, 0, 1, 0}));
  model.set("@/attributes/NORMAL", model.accessor<std::int8_t>("VEC3", {-128, 0, 0, -127, 0, 0, 0, 127, 0}, true));
  model.set("@/attributes/COLOR_0", model.accessor<std::uint8_t>("VEC3", {255, 51, 0, 0, 0, 0, 0, 0, 0}));
  const Geometry geometry = model.geometry();
  EXPECT_THAT(geometry.positions, ElementsAre(IsAt(-7, 0, 0), IsAt(300, 0, 0), IsAt(0, 1, 0)));
  EXPECT_THAT(geometry.normals, ElementsAre(IsAt(-1, 0, 0), IsAt(-1, 0, 0), IsAt(0, 1, 0)));
  EXPECT_THAT(geometry.colors[0], IsNear(glm::vec4(1, 0.2, 0, 1), 1e-6));
}

TEST(Accessors, SparseValuesReplaceTheBaseOrZeros) {
  Model model;
  model.accessor<std::uint8_t>("SCALAR", {2});
  model.accessor("VEC3", {7, 8, 9});
  model.set("/accessors/0/sparse",
            R"({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}})");
  EXPECT_THAT(model.geometry().positions, ElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 0), IsAt(7, 8, 9)));
  model.set("@/mode", 1).set("@/indices", model.accessor<std::uint8_t>("SCALAR", {2, 1}));
  EXPECT_THAT(model.geometry().positions, ElementsAre(IsAt(1, 0, 0), IsAt(7, 8, 9)));
  model.set("/accessors/0/bufferView", "null");
  EXPECT_THAT(model.geometry().positions, ElementsAre(IsAt(0, 0, 0), IsAt(7, 8, 9)));
}

TEST(Primitives, StripsLoopsAndFansBecomeListsWithTheirWinding) {
  Model model;
  model.set("@/attributes/POSITION", model.accessor("VEC3", std::vector<float>(12)));
  const auto indices = [&](int mode) { return model.set("@/mode", mode).geometry().indices; };
  EXPECT_THAT(indices(0), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(indices(2), ElementsAre(0, 1, 1, 2, 2, 3, 3, 0));
  EXPECT_THAT(indices(3), ElementsAre(0, 1, 1, 2, 2, 3));
  EXPECT_THAT(indices(4), ElementsAre(0, 1, 2));
  EXPECT_THAT(model.load().fallbacks, Contains(Pair("incomplete_primitives", 1)));
  EXPECT_THAT(indices(5), ElementsAre(0, 1, 2, 1, 3, 2));
  EXPECT_THAT(indices(6), ElementsAre(1, 2, 0, 2, 3, 0));
}

TEST(Primitives, OnlyTheVerticesInUseAreKept) {
  for (const int vertices : {10, 1000}) {
    Model model;
    std::vector<float> positions(vertices * 3, NAN);
    for (const int vertex : {2, 5, 9}) std::fill_n(&positions[vertex * 3], 3, vertex);
    model.set("@/attributes/POSITION", model.accessor("VEC3", positions));
    const Geometry geometry = model.set("@/indices", model.accessor<std::uint16_t>("SCALAR", {9, 2, 5})).geometry();
    EXPECT_THAT(geometry.positions, ElementsAre(IsAt(2, 2, 2), IsAt(5, 5, 5), IsAt(9, 9, 9)));
    EXPECT_THAT(geometry.indices, ElementsAre(2, 0, 1));
  }
}

TEST(Primitives, ThoseWithTheSameAccessorsShareOneGeometry) {
  Model model;
  model.set("/meshes/1/primitives", R"([{"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 0}, "mode": 0}])");
  const Scene scene = model.load();
  EXPECT_EQ(scene.meshes[0].primitives[0].geometry, scene.meshes[1].primitives[0].geometry);
  EXPECT_EQ(scene.meshes[1].primitives[1].geometry->topology, Topology::points);
}

TEST(Primitives, EightWeightsAreKeptAndSumToOne) {
  Model model;
  model.set("/nodes/0/skin", 0).set("/skins/0/joints", "[0, 0, 0]");
  model.set("@/attributes/JOINTS_0", model.accessor<std::uint8_t>("VEC4", {1, 200, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
  model.set("@/attributes/JOINTS_1", model.accessor<std::uint16_t>("VEC4", {0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
  model.set("@/attributes/WEIGHTS_0", model.accessor("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}));
  model.set("@/attributes/WEIGHTS_1", model.accessor("VEC4", {0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
  const Geometry geometry = model.geometry();
  ASSERT_EQ(geometry.influences_per_vertex, 8);
  EXPECT_THAT(geometry.influences[0], FieldsAre(1, 0.25F));
  EXPECT_THAT(geometry.influences[1], FieldsAre(0, 0));
  EXPECT_THAT(geometry.influences[5], FieldsAre(2, 0.75F));
  EXPECT_THAT(geometry.influences[16], FieldsAre(0, 1));
  EXPECT_THAT(model.set("/skins/0/joints", "[0, 0]").error(), HasSubstr("nodes[0].skin: meshes[0] uses joint 2"));
}

TEST(Primitives, UnusableNormalsAreRebuiltWithAWarning) {
  Model model;
  model.set("@/attributes/NORMAL", model.accessor("VEC3", {NAN, NAN, NAN, 0, 0, 0, 1, 0, 0}));
  model.set("@/indices", model.accessor<std::uint8_t>("SCALAR", {0, 2, 1}));
  EXPECT_THAT(model.geometry().normals, ElementsAre(IsAt(0, 0, -1), IsAt(0, 0, -1), IsAt(1, 0, 0)));
  EXPECT_THAT(model.load().fallbacks, ElementsAre(Key("non_finite_attributes"), Key("repaired_normals")));
}

TEST(Meshopt, BothExtensionsDecodeWithTheirFilter) {
  for (const auto& [extension, version] : {std::pair("EXT", 0), std::pair("KHR", 1)}) {
    const std::vector<float> positions{0, 0, 0, 4, 0, 0, 0, 0.5, 0};
    std::vector<std::uint32_t> filtered(9);
    meshopt_encodeFilterExp(filtered.data(), 3, 12, 16, positions.data(), meshopt_EncodeExpSeparate);
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
    packed.resize(meshopt_encodeVertexBufferLevel(packed.data(), packed.size(), filtered.data(), 3, 12, 2, version));

    Model model;
    model.view(std::as_bytes(std::span(packed)));
    const std::string pointer = std::format("/bufferViews/0/extensions/{}_meshopt_compression", extension);
    model.set("/buffers/1/byteLength", 36).set("/bufferViews/0/buffer", 1);
    model.set(pointer, R"({"buffer": 0, "byteOffset": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES",
                           "filter": "EXPONENTIAL"})");
    model.set(pointer + "/byteLength", static_cast<int>(packed.size()));
    EXPECT_THAT(model.geometry().positions, ElementsAre(IsAt(0, 0, 0), IsAt(4, 0, 0), IsAt(0, 0.5, 0)));
    EXPECT_THAT(model.set(pointer + "/byteLength", 5).error(), HasSubstr("corrupt or truncated"));
    EXPECT_THAT(model.set(pointer + "/count", 2'000'000'000).error(), HasSubstr("count: the decoded data would pass"));
  }
}

TEST(Draco, AHeaderThatClaimsTooManyFacesIsRefusedBeforeDecoding) {
  Model model;
  const std::string header("DRACO\2\2\1\1\0\0\0\3\xFF\xFF\xFF\xFF\1", 18);
  model.set("@/extensions/KHR_draco_mesh_compression/bufferView", model.view(bytes_of(header)));
  EXPECT_THAT(model.error(), HasSubstr("KHR_draco_mesh_compression: the decoded data would pass the limit"));
}

// Two quads side by side in the XY plane that share an edge, with the texture mirrored about it.
void make_mirrored_quads(Model& model) {
  model.write("bumps.png", png());
  model.texture("bumps.png").set("/materials/0/normalTexture", R"({"index": 0, "texCoord": 1})");
  model.set("@/attributes/POSITION", model.accessor("VEC3", {-1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 1, 0, 0, 1, 0, 1, 1, 0}));
  model.set("@/attributes/NORMAL", model.accessor("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}));
  model.set("@/attributes/TEXCOORD_0", model.accessor("VEC2", std::vector<float>(12)));
  model.set("@/attributes/TEXCOORD_1", model.accessor("VEC2", {0, 1, 1, 1, 0, 1, 0, 0, 1, 0, 0, 0}));
  model.set("@/indices", model.accessor<std::uint8_t>("SCALAR", {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4}));
}

TEST(Tangents, FollowTheNormalTexturesUvsAndSplitAtAMirror) {
  Model model;
  make_mirrored_quads(model);
  model.set("@/targets/0/POSITION", 2);
  const Geometry geometry = model.geometry();
  ASSERT_EQ(geometry.positions.size(), 8);
  EXPECT_EQ(geometry.morph_targets[0].positions, geometry.positions);
  for (std::size_t corner = 0; corner < 12; ++corner) {
    const glm::vec4 expected = corner < 6 ? glm::vec4(1, 0, 0, 1) : glm::vec4(-1, 0, 0, -1);
    EXPECT_THAT(geometry.tangents[geometry.indices[corner]], IsNear(expected, 1e-6)) << corner;
  }
  EXPECT_THAT(model.load().fallbacks, ElementsAre(Pair("generated_tangents", 1)));
}

// The expected values are the output of the reference implementation.
TEST(Tangents, EqualMikkTSpacesOnAnUnevenPyramid) {
  Geometry geometry{.indices = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1},
                    .positions = {{0, 0, 1}, {2, 0, 0}, {1, 1, 0}, {-3, 1, 0}, {0, -1, 0}},
                    .normals = {{0, 0.6, 0.8}, {0.6, 0, 0.8}, {0, 0, 1}, {-0.6, 0, 0.8}, {0, -0.8, 0.6}},
                    .uv_sets = {{{0.5, 0.5}, {1, 0.75}, {0.75, 0}, {0, 0.5}, {0.25, 1}}}};
  generate_tangents(geometry, 0);
  EXPECT_THAT(std::vector<glm::vec3>(geometry.tangents.begin(), geometry.tangents.end()),
              ElementsAre(IsAt(0.99325, -0.09278, 0.06959, 1e-4), IsAt(0.78341, 0.20257, -0.58756, 1e-4),
                          IsAt(0.99966, 0.02611, 0.00000, 1e-4), IsAt(0.75895, -0.31623, 0.56921, 1e-4),
                          IsAt(0.99998, 0.00372, 0.00496, 1e-4)));
}

TEST(Tangents, AreMadeOnlyWhereAMaterialNeedsThemAndThereAreNormals) {
  Model model;
  make_mirrored_quads(model);
  EXPECT_THAT(model.set("/materials/0", "{}").geometry().tangents, IsEmpty());
  model.set("/materials/0/extensions/KHR_materials_anisotropy/anisotropyStrength", 1);
  EXPECT_THAT(model.geometry().tangents, SizeIs(6));
  EXPECT_THAT(model.set("@/attributes/NORMAL", "null").geometry().tangents, IsEmpty());
}

}  // namespace
}  // namespace tripod::test
