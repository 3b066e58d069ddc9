// The oracle knows nothing of graphs: it runs the frame many times over, tracking whose results each resource holds.
#include <algorithm>
#include <random>

#include "graph/schedule.hpp"
#include "support.hpp"

namespace tripod::graph {
namespace {

using Names = std::set<std::string>;

Frame random_frame(std::mt19937& random) {
  const std::vector<std::string> resources{"a", "b", "c", "d", "@scene.color", "@scene.depth"};
  const auto one_in = [&](unsigned n) { return random() % n == 0; };
  Frame frame;
  frame.targets["a"].persistent = one_in(2);
  for (unsigned count = 1 + random() % 7; count > 0; --count) {
    Pass& pass = frame.queue.emplace_back();
    pass.name = "p" + std::to_string(count);
    pass.kind = static_cast<Kind>(one_in(2) ? 0 : random() % 5);
    pass.phase = one_in(2) ? Phase::after_lighting : static_cast<Phase>(random() % 6);
    pass.order = static_cast<double>(random() % 4);
    for (const char* slot : {"x", "y"})
      if (one_in(2)) pass.inputs[slot] = resources[random() % 6];
    (pass.kind == Kind::compute ? pass.storage["z"] : pass.outputs.emplace_back()) = resources[random() % 5];
    for (const char* slot : {"x", "z"})
      if (one_in(6)) pass.reads_previous.emplace_back(slot);
    pass.blend = one_in(4) ? Blend::add : Blend::replace;
    pass.depth = one_in(2) ? DepthTest::scene : DepthTest::nearest;
    pass.post_processing = one_in(8);
  }
  return frame;
}

bool draws(const Pass& pass) { return pass.kind >= Kind::geometry && pass.kind <= Kind::splat; }

std::map<std::string, std::string> slots_of(Pass pass) {
  pass.inputs.merge(pass.storage);
  return pass.inputs;
}

Names written_by(const Pass& pass) {
  Names names(pass.outputs.begin(), pass.outputs.end());
  for (const auto& slot : pass.storage) names.insert(slot.second);
  return names;
}

Names seen_by(const Pass& pass) {
  Names names;
  for (const auto& slot : slots_of(pass)) names.insert(slot.second);
  if (draws(pass) || pass.blend == Blend::add) names.merge(written_by(pass));
  if (draws(pass) && pass.depth == DepthTest::scene) names.insert("@scene.depth");
  return names;
}

Names kept_across_frames(const Frame& planned) {
  Names kept;
  Names written;
  if (planned.targets.at("a").persistent) kept.insert("a");
  for (const Pass& pass : planned.queue) {
    for (const auto& [slot, resource] : slots_of(pass))
      if (!written.contains(resource) && (slot != "z" || std::ranges::contains(pass.reads_previous, slot)))
        kept.insert(resource);
    written.merge(written_by(pass));
  }
  return kept;
}

/// For each pass, those whose results it has ever seen.
std::map<std::string, Names> simulate(const Frame& planned) {
  const Names kept = kept_across_frames(planned);
  std::map<std::string, Names> seen;
  std::map<std::string, Names> last;
  for (std::size_t frame = 0; frame <= planned.queue.size(); ++frame) {
    std::map<std::string, Names> now;
    for (const Pass& pass : planned.queue) {
      Names& mine = seen[pass.name];
      mine.insert(pass.name);
      for (const std::string& resource : seen_by(pass)) {
        if (now.contains(resource)) mine.insert_range(now[resource]);
        if (!now.contains(resource) && kept.contains(resource)) mine.insert_range(last[resource]);
      }
      for (const std::string& resource : written_by(pass)) now[resource].insert_range(mine);
    }
    last = now;
  }
  return seen;
}

std::multiset<std::string> oracle(const Frame& declared, const Selection& selection) {
  std::multiset<std::string> found;
  const Frame planned = plan(declared, selection);
  auto seen = simulate(planned);
  for (auto reader = planned.queue.begin(); reader != planned.queue.end(); ++reader)
    for (const auto& [slot, resource] : slots_of(*reader))
      for (auto writer = reader + 1; writer != planned.queue.end(); ++writer)
        if (reader->kind != Kind::builtin && written_by(*writer).contains(resource) &&
            !std::ranges::contains(reader->reads_previous, slot) && !seen[writer->name].contains(reader->name))
          found.insert(reader->name + slot + writer->name);
  for (const Pass& pass : declared.queue) {
    if (pass.post_processing && !selection.post) continue;
    if (draws(pass) && pass.phase != Phase::after_lighting) found.insert("unreachable " + pass.name);
    for (const std::string& slot : pass.reads_previous)
      if (!slots_of(pass).contains(slot)) found.insert("unbound " + pass.name + slot);
  }
  return found;
}

TEST(Check, AgreesWithABruteForceOracle) {
  std::mt19937 random(4);
  std::size_t violations = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const Frame frame = random_frame(random);
    const Selection selection{.channels = {0}, .post = trial % 2 == 0};
    const Findings findings = check(frame, selection);
    std::multiset<std::string> found;
    for (const auto& each : findings.violations) found.insert(each.reader.name + each.slot + each.writer.name);
    for (const auto& each : findings.unreachable) found.insert("unreachable " + each.pass.name);
    for (const auto& each : findings.unbound_previous) found.insert("unbound " + each.pass + each.slot);
    ASSERT_EQ(found, oracle(frame, selection)) << to_json(plan(frame, selection), findings);
    violations += findings.violations.size();
  }
  EXPECT_GT(violations, 300U);
}

}  // namespace
}  // namespace tripod::graph
