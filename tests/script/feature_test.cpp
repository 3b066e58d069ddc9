#include "script/fixture.hpp"

namespace tripod::script {
namespace {

constexpr std::string_view example = R"lua(
local glow = renderer.target { name = "glow", format = "rgba16f", scale = 0.5 }  -- persistent = true keeps it
local bright = renderer.program { source = [[
  vec4 fragment(vec2 uv) { return max(texture(src, uv) - 1.0, 0.0); } ]] }       -- or file = "bright.glsl"
local height = renderer.material { source = [[
  vec4 fragment(Surface s) { return vec4(vec3(s.position.y), 1.0); } ]] }

renderer.captureView.register("height", { description = "World height of each surface." })

return { render = function(ctx)
  ctx.enqueue { name = "bright", kind = "fragment", program = bright, inputs = { src = "@scene.color" }, output = glow,
                phase = "afterLighting", order = 90, postProcessing = true }
  ctx.enqueue { name = "height", kind = "geometry", material = height, geometry = "@geometry.opaque",
                phase = "afterLighting", debugChannel = renderer.captureView.channelId("height") }
end }
)lua";

TEST_F(Script, AFeatureDeclaresItsPassesAndAViewsOnlyWhenSelected) {
  add(example);
  const graph::Frame plain = declare();
  ASSERT_EQ(plain.queue.size(), 1U);
  EXPECT_THAT(plain.queue[0].inputs, ElementsAre(Pair("src", "@scene.color")));
  EXPECT_TRUE(plain.queue[0].post_processing);
  ASSERT_EQ(plain.targets.size(), 1U);
  EXPECT_EQ(plain.targets.at(plain.queue[0].outputs.at(0)).scale, 0.5F);

  const graph::View view = runtime.select_view("height");
  const graph::Frame selected = declare({view.channel});
  ASSERT_EQ(selected.queue.size(), 2U);
  EXPECT_THAT(selected.queue[1].outputs, ElementsAre(view.target));
  EXPECT_EQ(selected.queue[1].depth, graph::DepthTest::nearest);
  EXPECT_EQ(selected.targets.at(view.target).format, graph::Format::rgba32f);
  EXPECT_TRUE(runtime.stateful());
}

TEST_F(Script, AProgramKnowsItsFileAndLineWhateverTheLineEndings) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : example) windows += c == '\n' ? "\r\n" : std::string(1, c);
  add(windows);
  const auto program = declare().queue.at(0).program;
  EXPECT_EQ(program->file, folder / "f1.lua");
  EXPECT_EQ(program->line, 4);
}

TEST_F(Script, AProgramFromAFileOrFromPiecesKnowsItsLines) {
  write("code/a.glsl", "vec4 fragment(vec2 uv) { return vec4(0); }");
  add(R"(local shared = [[
    float half_of(float x) { return x / 2; }
    ]]
    local joined = renderer.program { source = shared .. [[

    vec4 fragment(vec2 uv) { return vec4(half_of(1)); }]] }
    return { render = function(ctx)
      ctx.enqueue { name = "a", program = renderer.program { file = "code/a.glsl" } }
      ctx.enqueue { name = "b", program = joined }
    end })");
  const graph::Frame frame = declare();
  EXPECT_EQ(frame.queue.at(0).program->file, folder / "code/a.glsl");
  EXPECT_EQ(frame.queue.at(0).program, declare().queue.at(0).program);
  EXPECT_EQ(frame.queue.at(1).program->line, 2);
  EXPECT_THAT(frame.queue.at(1).program->source, HasSubstr("#line 6\n    vec4 fragment"));
}

TEST_F(Script, EnsureRunsOnceAtFirstSelection) {
  add(R"(local material
    renderer.captureView.register("v", { ensure = function()
      request_capture("ensured")
      material = renderer.material { source = "x" }
    end })
    return { render = function(ctx)
      ctx.enqueue { name = "v", kind = "geometry", material = material, debugChannel = renderer.captureView.channelId("v") }
    end })");
  EXPECT_THAT(declare().queue, IsEmpty());
  EXPECT_THAT(runtime.take_capture_requests(), IsEmpty());
  runtime.select_view("v");
  EXPECT_EQ(declare({runtime.select_view("v").channel}).queue.size(), 1U);
  EXPECT_THAT(runtime.take_capture_requests(), ElementsAre("ensured"));
}

TEST_F(Script, MistakesNameTheLineAndSuggestTheFix) {
  EXPECT_THAT(error_of_pass("program = 'x', postprocesing = true"),
              AllOf(HasSubstr("f1.lua:2: "), HasSubstr("did you mean \"postProcessing\"?")));
  EXPECT_THAT(error_of_pass("program = 'x', phase = 'after_lighting'"), HasSubstr("did you mean \"afterLighting\"?"));
  EXPECT_THAT(error_of_pass("program = 'x', inputs = { a = '@scene.colour' }"), HasSubstr("mean \"@scene.color\"?"));
  EXPECT_THAT(error_of_pass("program = 'x', inputs = { ['a b'] = '@scene.id' }"),
              HasSubstr("cannot be a name in GLSL"));
  EXPECT_THAT(error_of_pass("program = 'x', parameters = { input = 1 }"), HasSubstr("reserved in GLSL"));
  EXPECT_THAT(error_of_pass("program = 'x', parameters = { k = 0/0 }"), HasSubstr("k: expected a finite number"));
  EXPECT_THAT(error_of_pass("kind = 'draw', lines = { {0,0,0} }"), HasSubstr("2 corners for each line"));
  EXPECT_THAT(error_of_pass("kind = 'draw', points = {0,0,0}, indices = {0}"), HasSubstr("count from 1"));
  EXPECT_THAT(error_of_pass("debugChannel = 1, materal = 1"), HasSubstr("did you mean \"material\"?"));
  EXPECT_THAT(error_of_pass(""), HasSubstr("program: expected the result of renderer.program, got nil"));
  write("loop.lua", "scene.feature('loop.lua')");
  EXPECT_THAT(error_of("scene.feature('loop.lua')"), HasSubstr("loop.lua adds itself"));
  EXPECT_THAT(error_of("return { rendr = print }"), HasSubstr("did you mean \"render\"?"));
  EXPECT_THAT(error_of("\n('%d'):format('x')"), HasSubstr(".lua:2: bad argument"));
  EXPECT_THAT(error_of("renderer.captureView.register('../x')"), HasSubstr("expected a name"));
  EXPECT_THAT(test::error_from([&] { runtime.select_view("dpeth"); }),
              AllOf(HasSubstr("did you mean \"depth\"?"), HasSubstr("overdraw")));
  EXPECT_THAT(test::error_from([&] { runtime.add_feature("nothing"); }), HasSubstr("unknown feature \"nothing\""));
}

TEST_F(Script, EveryEngineViewDrawsIntoItsOwnTarget) {
  EXPECT_THAT(declare().targets, IsEmpty());
  for (const graph::View& listed : runtime.views()) {
    if (listed.channel == 0) continue;
    const graph::View view = runtime.select_view(listed.name);
    const graph::Frame frame = declare({view.channel});
    ASSERT_FALSE(frame.queue.empty()) << view.name;
    EXPECT_THAT(frame.queue.back().outputs, ElementsAre(view.target));
    EXPECT_TRUE(view.picture && !view.description.empty() && !view.legend.empty()) << view.name;
    EXPECT_THAT(graph::check(frame, {{0, view.channel}}).messages(), IsEmpty());
  }
  EXPECT_FALSE(runtime.stateful());
}

TEST_F(Script, ACountingViewAddsOneAFragmentAndPaintsBands) {
  add(R"(require("@builtin::systems.renderDiagnostics.countingView") {
    name = "layers", depth = "equal", zero_count_color = { 0, 0, 1 }, bands = { { from = 2, color = { 1, 0, 0 } } } })");
  const graph::View view = runtime.select_view("layers");
  EXPECT_TRUE(view.integer);
  EXPECT_THAT(view.picture->source, HasSubstr("value.x > 1.5 ? vec4(1, 0, 0, 1.0) : vec4(0, 0, 1, 1.0)"));
  const graph::Pass pass = declare({view.channel}).queue.at(0);
  EXPECT_EQ(pass.blend, graph::Blend::add);
  EXPECT_EQ(pass.depth, graph::DepthTest::equal);
}

TEST_F(Script, DrawAndSplatPassesCarryTheirShapes) {
  add(R"(local axis = renderer.mesh { lines = { {0,0,0}, {1,0,0} }, colors = { 1, 0, 0 } }
    return { render = function(ctx)
      ctx.enqueue { name = "axis", kind = "draw", mesh = axis }
      ctx.enqueue { name = "blob", kind = "splat", splats = { positions = {0,0,0}, scales = {1,2,3}, rotations = {0,0,90} } }
    end })");
  const graph::Frame frame = declare();
  EXPECT_EQ(frame.queue.at(0).shapes, declare().queue.at(0).shapes);
  const scene::Geometry& lines = *frame.queue[0].shapes->meshes.at(0).primitives.at(0).geometry;
  EXPECT_EQ(lines.topology, scene::Topology::lines);
  EXPECT_THAT(lines.colors, ElementsAre(glm::vec4(1, 0, 0, 1), glm::vec4(1, 0, 0, 1)));
  const scene::Geometry& splats = *frame.queue.at(1).shapes->meshes.at(0).primitives.at(0).geometry;
  EXPECT_LT(glm::distance(splats.splat_axes.at(0)[1], glm::vec3(-2, 0, 0)), 1e-6);
  EXPECT_EQ(frame.queue[1].blend, graph::Blend::alpha);
  EXPECT_EQ(frame.queue[1].depth, graph::DepthTest::scene);
}

TEST_F(Script, WorkOutsideTheQueueGoesToTheNextFrameOnly) {
  add(R"(local lut = renderer.target { name = "lut", size = { 8, 1 }, persistent = true }
    compute.dispatch { program = "x", storage = { dst = lut.guid }, counters = { n = "lut.texels" } }
    return { render = function()
      renderer.camera { output = renderer.target { name = "mirror" }, eye = {0,0,1}, target = {0,0,0} }
    end })");
  EXPECT_EQ(declare().dispatches.size(), 1U);
  const graph::Frame second = declare();
  EXPECT_THAT(second.dispatches, IsEmpty());
  EXPECT_EQ(second.cameras.at(0).output, "mirror");
  EXPECT_EQ(runtime.counters().at(0).name, "lut.texels");
}

TEST_F(Script, AScriptCanReadItsOwnScheduleCheck) {
  add(R"(local t = renderer.target { name = "t" }
    return { render = function(ctx)
      ctx.enqueue { name = "reads", program = "x", inputs = { a = t }, order = 1, readsPrevious = { "b" } }
      ctx.enqueue { name = "writes", program = "x", output = t, order = 2 }
      local found = renderer.passSchedule()
      request_capture(found.violations[1].reader .. "-" .. found.violations[1].writer .. "-" .. found.unboundPrevious[1].slot)
    end })");
  declare();
  EXPECT_THAT(runtime.take_capture_requests(), ElementsAre("reads-writes-b"));
}

TEST_F(Script, TheReferencesExamplesRun) {
  const Blob page = read_file(TRIPOD_TESTS_DIR "/../docs/lua.md");
  constexpr std::string_view fence = "```lua\n";
  for (std::string_view rest = text_of(page); rest.contains(fence); ++files) {
    rest.remove_prefix(rest.find(fence) + fence.size());
    runtime = Runtime();
    scene::Scene scene = load(rest.substr(0, rest.find("```"))).scene;
    const bool moved = runtime.update(scene, {}).any();
    const graph::View newest = runtime.select_view(runtime.views().back().name);
    const graph::Frame frame = declare({0, newest.channel});
    EXPECT_TRUE(moved || frame.queue.size() == 2 || newest.name != Runtime().views().back().name) << files;
  }
  EXPECT_EQ(files, 4);
}

}  // namespace
}  // namespace tripod::script
