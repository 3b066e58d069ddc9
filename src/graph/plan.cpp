#include <algorithm>
#include <tuple>

#include "graph/flow.hpp"
#include "graph/schedule.hpp"

namespace tripod::graph {
namespace {

constexpr std::array buffer_resources{resource::depth, resource::normal, resource::motion, resource::id,
                                      resource::specular};

Pass builtin_pass(std::string_view name, Phase phase) {
  return {.name = std::string(name), .kind = Kind::builtin, .phase = phase};
}

/// The buffers are drawn before the scene's colour only if that depends on them.
Phase buffers_phase(const std::vector<Pass>& queue) {
  const auto needs_them = [](const Pass& pass) {
    const auto reads = [read = reads_of(pass)](std::string_view buffer) { return read.contains(buffer); };
    return pass.phase == Phase::lighting && std::ranges::any_of(buffer_resources, reads);
  };
  return std::ranges::any_of(queue, needs_them) ? Phase::lighting : Phase::opaque;
}

void add_builtins(std::vector<Pass>& queue, bool with_finish) {
  const std::string color(resource::color);
  queue.emplace_back(builtin_pass(builtin::opaque, Phase::opaque)).outputs = {color};
  queue.emplace_back(builtin_pass(builtin::buffers, buffers_phase(queue)))
      .outputs.assign(buffer_resources.begin(), buffer_resources.end());
  Pass& transparent = queue.emplace_back(builtin_pass(builtin::transparent, Phase::transparent));
  transparent.inputs = {{"color", color}};
  transparent.outputs = {color};
  if (with_finish) queue.emplace_back(builtin_pass(builtin::finish, Phase::finish)).inputs = {{"color", color}};
}

auto run_position(const Pass& pass) {
  int rank = rasterises(pass.kind) ? 1 : pass.kind == Kind::lighting ? 3 : 2;
  if (pass.kind == Kind::builtin) rank = pass.phase >= Phase::finish ? 3 : 0;
  const bool tone_curve = pass.kind == Kind::builtin && pass.name == builtin::finish;
  return std::tuple(tone_curve, pass.phase, rank, pass.order);
}

template <class Step>
void keep_marked(std::vector<Step>& steps, std::vector<bool>::const_iterator& mark) {
  std::vector<Step> kept;
  for (Step& step : steps)
    if (*mark++) kept.push_back(std::move(step));
  steps = std::move(kept);
}

void keep_what_views_need(Frame& frame) {
  const Flow flow(frame);
  std::vector<std::size_t> view_steps;
  for (std::size_t step = 0; step < flow.steps().size(); ++step)
    if (const Pass* pass = flow.steps()[step].pass; pass && pass->debug_channel != 0) view_steps.push_back(step);

  const std::vector<bool> needed = flow.upstream_of(std::move(view_steps));
  auto mark = needed.begin();
  keep_marked(frame.cameras, mark);
  keep_marked(frame.dispatches, mark);
  keep_marked(frame.queue, mark);
}

void drop_unread_buffers(Frame& frame) {
  const auto buffers = std::ranges::find_if(
      frame.queue, [](const Pass& pass) { return pass.kind == Kind::builtin && pass.name == builtin::buffers; });
  if (buffers == frame.queue.end()) return;
  Resources read;
  for (const auto* passes : {&frame.dispatches, &frame.queue})
    for (const Pass& pass : *passes) read.merge(reads_of(pass));
  std::erase_if(buffers->outputs, [&](const std::string& buffer) { return !read.contains(buffer); });
  if (buffers->outputs.empty()) frame.queue.erase(buffers);
}

bool overlap(const Resources& some, const Resources& others) {
  return std::ranges::any_of(some, [&](std::string_view resource) { return others.contains(resource); });
}

}  // namespace

bool Selection::wants(std::uint32_t channel) const { return std::ranges::contains(channels, channel); }

bool Selection::admits(const Pass& pass) const {
  return (pass.debug_channel == 0 || wants(pass.debug_channel)) && (post || !pass.post_processing) &&
         (air || !pass.atmospherics);
}

bool is_reachable(const Pass& pass) {
  // The scene's own splats that lie behind its transparent surfaces are drawn before those.
  if (pass.kind == Kind::splat && !pass.shapes && pass.geometry == GeometrySet::transparent) return true;
  return pass.phase == only_phase(pass.kind).value_or(pass.phase);
}

Frame plan(Frame declared, const Selection& selection) {
  Frame frame = std::move(declared);
  for (auto* passes : {&frame.dispatches, &frame.queue})
    std::erase_if(*passes, [&](const Pass& pass) { return !selection.admits(pass) || !is_reachable(pass); });
  add_builtins(frame.queue, selection.wants(0));
  std::ranges::stable_sort(frame.queue, {}, run_position);
  if (!selection.wants(0)) keep_what_views_need(frame);
  drop_unread_buffers(frame);
  return frame;
}

std::set<std::string> carried_resources(const Frame& planned) {
  const Flow flow(planned);
  return {flow.carried().begin(), flow.carried().end()};
}

bool has_history(const Frame& planned) { return !Flow(planned).carried().empty(); }

std::vector<bool> barriers(const Frame& planned) {
  const Flow flow(planned);
  std::vector<bool> waits;
  Resources read;
  Resources written;
  for (std::size_t index = 0; index < flow.steps().size(); ++index) {
    const Flow::Step& step = flow.steps()[index];
    if (index >= flow.first_queued()) {
      waits.push_back(overlap(step.reads, written) || overlap(step.writes, written) || overlap(step.writes, read));
      if (waits.back()) read = written = {};
    }
    read.insert(step.reads.begin(), step.reads.end());
    written.insert(step.writes.begin(), step.writes.end());
  }
  return waits;
}

}  // namespace tripod::graph
