#include <numbers>

#include "scene/animation.hpp"
#include "script/fixture.hpp"

namespace tripod::script {
namespace {

// One triangle, which slides from x = 0 to x = 1 in a second. The floats are 0,0,0, 1,0,0, 0,1,0, then 0,1.
constexpr std::string_view sliding_triangle = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
  "nodes": [{"name": "part", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "buffers": [{"byteLength": 44, "uri": "slide.bin"}], "bufferViews": [{"buffer": 0, "byteLength": 44}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0,0,0], "max": [1,1,0]},
    {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]}],
  "animations": [{"samplers": [{"input": 2, "output": 1}],
    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})";

TEST_F(Script, CopiesOfAModelShareItsMeshesAndKeepTheirOwnAnimation) {
  const std::array<float, 11> floats{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1};
  write("slide.bin", text_of(std::as_bytes(std::span(floats))));
  write("slide.gltf", sliding_triangle);
  SceneScript script = load(R"(scene.box()
    scene.load("slide.gltf", { animation = "none" })
    local lifted = scene.load { file = "slide.gltf", position = { 0, 5, 0 } }
    assert(lifted:find("part") ~= scene.find("part") and lifted:find("part") == lifted:find("part")))");
  scene::Scene& scene = script.scene;
  EXPECT_EQ(scene.meshes.size(), 2U);
  EXPECT_EQ(scene.files.size(), 3U);
  ASSERT_THAT(script.settings, ElementsAre(Pair("animation", "all")));
  scene::animate(scene, scene::choose_animations(scene, "all"), 0.25);
  const scene::Placement placed = scene::place_nodes(scene);
  EXPECT_EQ(placed.world.at(0)[3], glm::dvec4(0, 0, 0, 1));
  EXPECT_EQ(placed.world.at(2)[3], glm::dvec4(0, 0, 0, 1));
  EXPECT_EQ(placed.world.at(4)[3], glm::dvec4(0.25, 5, 0, 1));
  EXPECT_EQ(scene.meshes.at(scene.nodes[4].mesh).primitives.at(0).material, 1);
}

TEST_F(Script, ShapesFaceOutwardsAndHaveTheirVolumes) {
  const scene::Scene scene = load(R"(scene.box { size = { 1, 2, 3 } } scene.plane { size = 4 }
    scene.sphere { radius = 1 } scene.cylinder { radius = 1, height = 2 } scene.cone { radius = 1, height = 3 }
    scene.capsule { radius = 1, height = 2 } scene.torus { radius = 2, tube = 0.5 })")
                                 .scene;
  constexpr double pi = std::numbers::pi;
  const std::array volumes{6.0, 0.0, 4 * pi / 3, 2 * pi, pi, 10 * pi / 3, pi * pi};
  for (std::size_t shape = 0; shape < volumes.size(); ++shape) {
    const scene::Geometry& g = *scene.meshes.at(shape).primitives.at(0).geometry;
    double volume = 0;
    for (std::size_t i = 0; i < g.indices.size(); i += 3) {
      const std::uint32_t a = g.indices[i], b = g.indices[i + 1], c = g.indices[i + 2];
      const glm::vec3 ab = g.positions[b] - g.positions[a], ac = g.positions[c] - g.positions[a];
      volume += glm::dot(g.positions[a], glm::cross(ab, ac)) / 6;
      ASSERT_GT(glm::dot(glm::normalize(glm::cross(ab, ac)), g.normals[a]), 0.95) << shape;
      // In glTF the bitangent points up the image, against v.
      const glm::vec3 bitangent = glm::cross(g.normals[a], glm::vec3(g.tangents[a])) * g.tangents[a].w;
      ASSERT_LT(glm::dot(bitangent, ab) * (g.uv_sets[0][b].y - g.uv_sets[0][a].y), 0) << shape;
    }
    EXPECT_NEAR(volume, volumes[shape], volumes[shape] * 0.02) << shape;
  }
}

TEST_F(Script, ManyPlacedShapesShareOneMesh) {
  const scene::Scene scene = load(R"(local red = scene.material { baseColor = "#ff0000" }
    for i = 1, 100000 do scene.box { position = { i, 0, 0 }, rotation = { 0, i, 0 }, material = red } end)")
                                 .scene;
  EXPECT_EQ(scene.order.size(), 100000U);
  EXPECT_EQ(scene.meshes.size(), 1U);
  EXPECT_EQ(scene.materials.at(0).base_color, glm::vec4(1, 0, 0, 1));
}

TEST_F(Script, AScriptsChoicesBecomeOptions) {
  const SceneScript script = load(R"(
    scene.camera { eye = { 0, 0.1, -3 }, target = { 0, 0, 0 }, postProcessing = false, environment = "isolated" }
    scene.camera { name = "top", eye = { 0, 9, 0 }, target = { 0, 0, 0 }, ortho = 4 }
    scene.environment { map = "sky.hdr", background = "#102030" }
    scene.settings { size = { 640, 360 }, tonemap = "agx" })");
  EXPECT_THAT(script.settings, ElementsAre(Pair("background", "#102030"), Pair("env", folder / "sky.hdr"),
                                           Pair("eye", "0,0.1,-3"), Pair("isolated", "true"), Pair("no-post", "true"),
                                           Pair("size", "640x360"), Pair("target", "0,0,0"), Pair("tonemap", "agx")));
  EXPECT_EQ(script.scene.cameras.at(0).ymag, 2);
  EXPECT_NEAR((script.scene.nodes.at(0).rotation * glm::dvec3(0, 0, -1)).y, -1, 1e-12);
  EXPECT_FALSE(runtime.stateful());
}

TEST_F(Script, AnUpdateSaysWhatItChanged) {
  scene::Scene scene = load(R"(local paint = scene.material()
    local ball, lamp = scene.sphere { material = paint }, scene.light { intensity = 2 }
    function update(dt, time, frame)
      if frame <= 1 then ball.position = { ball.position[1] + 4 * dt, 0, 0 } end
      if frame == 2 then paint.roughness = time; lamp:set { intensity = lamp.intensity * 2 } end
      if frame == 3 then scene.camera { eye = { 1, 2, 3 } } end
      if frame == 5 then scene.box() end
    end)")
                           .scene;
  const auto step = [&](std::uint64_t frame) { return runtime.update(scene, {frame, double(frame) / 4, 0.25}); };
  step(0);
  const Changes moved = step(1);
  EXPECT_TRUE(moved.nodes && !moved.materials && !moved.lights);
  EXPECT_EQ(scene.nodes[0].translation.x, 1);
  const Changes edited = step(2);
  EXPECT_TRUE(edited.materials && edited.lights);
  EXPECT_EQ(scene.lights[0].intensity, 4);
  EXPECT_EQ(step(3).camera.value().eye, glm::dvec3(1, 2, 3));
  EXPECT_FALSE(step(4).any());
  EXPECT_THAT(test::error_from([&] { step(5); }), HasSubstr("scene.lua:7: scene.box: only a scene script can do this"));
}

TEST_F(Script, AFeatureTakesOnlyTheParametersItDeclares) {
  write("tint.lua", R"(return { parameters = { amount = 1, hue = 0.5 }, render = function(ctx)
    ctx.enqueue { name = "tint", program = "x", parameters = ctx.parameters } end })");
  load("scene.feature('tint.lua', { amount = 3 })");
  EXPECT_THAT(declare().queue.at(0).parameters,
              ElementsAre(Pair("amount", ElementsAre(3)), Pair("hue", ElementsAre(0.5))));
  EXPECT_THAT(error_of("scene.feature('tint.lua', { amont = 3 })"), HasSubstr("did you mean \"amount\"?"));
}

TEST_F(Script, AMissingTextureIsAnErrorUnlessAllowed) {
  const std::string lua = "scene.box { material = { baseColorTexture = { file = 'wood.png', scale = 2 } } }";
  EXPECT_THAT(test::error_from([&] { load(lua); }), HasSubstr("wood.png: not found (--allow-missing"));
  runtime = Runtime({.allow_missing = true});
  EXPECT_EQ(load(lua).scene.warnings.size(), 1U);
}

}  // namespace
}  // namespace tripod::script
