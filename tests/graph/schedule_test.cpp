#include "graph/schedule.hpp"

#include "support.hpp"

namespace tripod::graph {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string color(resource::color);
const Selection final_only{.channels = {0}};

Pass filter(std::string name, double order, std::string input, std::string output) {
  return {
      .name = std::move(name), .order = order, .inputs = {{"src", std::move(input)}}, .outputs = {std::move(output)}};
}

std::vector<std::string> run_order(const Frame& frame, const Selection& selection) {
  std::vector<std::string> names;
  for (const Pass& pass : plan(frame, selection).queue) names.push_back(pass.name);
  return names;
}

TEST(Plan, SortsByPhaseThenKindThenOrderThenArrival) {
  const Frame frame{.queue = {{.name = "last", .phase = Phase::finish},
                              {.name = "b", .order = 1},
                              {.name = "c", .kind = Kind::compute, .order = 1},
                              {.name = "a", .order = -1},
                              {.name = "lines", .kind = Kind::draw, .order = 99},
                              {.name = "lost", .kind = Kind::draw, .phase = Phase::after_opaque},
                              {.name = "first", .phase = Phase::before_opaque}}};
  EXPECT_THAT(run_order(frame, final_only),
              ElementsAre("first", "scene.opaque", "scene.transparent", "lines", "a", "b", "c", "last", "finish"));
}

TEST(Plan, SkipsTheFinishTheAirAndUnselectedViews) {
  const Frame frame{.queue = {{.name = "bloom", .post_processing = true},
                              {.name = "fog", .atmospherics = true},
                              {.name = "view", .debug_channel = 3}}};
  EXPECT_THAT(run_order(frame, {.channels = {0}, .post = false}),
              ElementsAre("scene.opaque", "scene.transparent", "fog", "finish"));
  EXPECT_THAT(run_order(frame, {.channels = {0, 3}, .air = false}),
              ElementsAre("scene.opaque", "scene.transparent", "bloom", "view", "finish"));
}

TEST(Plan, AViewAloneRunsOnlyWhatItReads) {
  Frame frame{
      .queue = {filter("tint", 1, color, color), filter("view", 2, color, "v"), filter("late", 3, color, color)}};
  frame.queue[1].debug_channel = 1;
  EXPECT_THAT(run_order(frame, {.channels = {1}}), ElementsAre("scene.opaque", "scene.transparent", "tint", "view"));
  frame.queue[1].inputs.clear();
  EXPECT_THAT(run_order(frame, {.channels = {1}}), ElementsAre("view"));
}

TEST(Plan, ProducesOnlyTheBuffersThatAreRead) {
  const Frame frame{.queue = {filter("blur", 0, "@scene.motion", color),
                              {.name = "lines", .kind = Kind::draw, .depth = DepthTest::scene}}};
  EXPECT_THAT(plan(frame, final_only).queue[1].outputs, ElementsAre("@scene.depth", "@scene.motion"));
}

TEST(Plan, HistoryIsAnEarlyReadOrAPersistentWrite) {
  Frame frame{.queue = {filter("write", 1, color, "t"), filter("read", 2, "t", color)}};
  EXPECT_FALSE(has_history(plan(frame, final_only)));
  frame.queue[1].order = 0;
  EXPECT_THAT(carried_resources(plan(frame, final_only)), ElementsAre("t"));
  frame.queue[1].order = 2;
  frame.targets["t"].persistent = true;
  EXPECT_TRUE(has_history(plan(frame, final_only)));
}

TEST(Plan, OnlyHazardsWait) {
  const Frame frame{.queue = {filter("", 0, "a", "b"), filter("shares a read", 0, "a", "c"),
                              filter("read after write", 0, "b", "d"), filter("already waited", 0, "c", "e"),
                              filter("write after read", 0, "a", "c"), filter("write after write", 0, "a", "c")}};
  EXPECT_THAT(barriers(frame), ElementsAre(false, false, true, false, true, true));
}

TEST(Check, AnOrderedPostChainIsClean) {
  const Frame frame{.queue = {filter("bright", 1, color, "a"), filter("blur", 2, "a", "b"),
                              filter("mix", 3, "b", color), filter("vignette", 4, color, color)}};
  EXPECT_THAT(check(frame, final_only).messages(), IsEmpty());
}

TEST(Check, AMisorderedPostChainNamesTheEarlyRead) {
  const Frame frame{
      .queue = {filter("bright", 1, color, "a"), filter("blur", 4, "a", "b"), filter("mix", 3, "b", color)}};
  const Findings findings = check(frame, final_only);
  ASSERT_EQ(findings.violations.size(), 1U);
  EXPECT_THAT(to_json(plan(frame, final_only), findings),
              HasSubstr(R"({"reader":"mix","slot":"src","resource":"b","writer":"blur","readerPhase":"afterLighting",)"
                        R"("readerOrder":3.0,"writerPhase":"afterLighting","writerOrder":4.0,"message":)"));
}

TEST(Check, ASceneBufferReadBeforeTheSceneIsDrawnIsAViolation) {
  Frame frame{.queue = {filter("early", 0, "@scene.depth", "t")}};
  frame.queue[0].phase = Phase::before_opaque;
  const Findings findings = check(frame, final_only);
  ASSERT_EQ(findings.violations.size(), 1U);
  EXPECT_EQ(findings.violations[0].writer.name, builtin::buffers);
}

TEST(Check, NamesStayTextInGraphviz) {
  const Frame frame{.queue = {filter("a\"];\n\\N&lt;", 0, color, color)}};
  EXPECT_THAT(to_dot(plan(frame, final_only), {}), HasSubstr(R"(label="3. a\"]; \\N&amp;lt;\nfragment)"));
}

}  // namespace
}  // namespace tripod::graph
