#include "graph/flow.hpp"

#include <algorithm>

namespace tripod::graph {

bool rasterises(Kind kind) { return kind == Kind::geometry || kind == Kind::draw || kind == Kind::splat; }

std::optional<Phase> only_phase(Kind kind) {
  if (kind == Kind::lighting) return Phase::lighting;
  return rasterises(kind) ? std::optional(Phase::after_lighting) : std::nullopt;
}

Resources reads_of(const Pass& pass) {
  Resources reads;
  for (const auto& [slot, resource] : pass.inputs) reads.insert(resource);
  for (const auto& [slot, resource] : pass.storage) reads.insert(resource);
  if (rasterises(pass.kind) || pass.blend != Blend::replace) reads.insert(pass.outputs.begin(), pass.outputs.end());
  if (rasterises(pass.kind) && pass.depth == DepthTest::scene) reads.insert(resource::depth);
  return reads;
}

Resources writes_of(const Pass& pass) {
  Resources writes(pass.outputs.begin(), pass.outputs.end());
  for (const auto& [slot, resource] : pass.storage) writes.insert(resource);
  return writes;
}

Flow::Flow(const Frame& frame) : first_queued_(frame.cameras.size() + frame.dispatches.size()) {
  for (const CameraPass& camera : frame.cameras) steps_.push_back({.writes = {camera.output}});
  for (const auto* passes : {&frame.dispatches, &frame.queue})
    for (const Pass& pass : *passes) steps_.push_back({&pass, reads_of(pass), writes_of(pass)});
  for (std::size_t step = 0; step < steps_.size(); ++step)
    for (const std::string_view resource : steps_[step].writes) writers_[resource].push_back(step);
  find_carried(frame);
}

void Flow::find_carried(const Frame& frame) {
  for (const auto& [guid, target] : frame.targets)
    if (target.persistent && writers_.contains(guid)) carried_.insert(guid);

  for (std::size_t step = 0; step < steps_.size(); ++step) {
    const Pass* pass = steps_[step].pass;
    if (!pass) continue;
    const auto carry_if_early = [&](std::string_view resource) {
      const auto writers = writers_.find(resource);
      if (writers != writers_.end() && writers->second.front() >= step) carried_.insert(resource);
    };
    for (const auto& [slot, resource] : pass->inputs) carry_if_early(resource);
    // Storage is mostly only written, so it has to ask.
    for (const auto& [slot, resource] : pass->storage)
      if (std::ranges::contains(pass->reads_previous, slot)) carry_if_early(resource);
  }
}

// No write hides those before it, since any pass may discard fragments.
std::vector<std::size_t> Flow::sources_of(std::size_t step) const {
  std::vector<std::size_t> sources;
  for (const std::string_view resource : steps_[step].reads) {
    const auto writers = writers_.find(resource);
    if (writers == writers_.end()) continue;
    const bool sees_last_frame = writers->second.front() >= step && carried_.contains(resource);
    for (const std::size_t writer : writers->second)
      if (writer < step || sees_last_frame) sources.push_back(writer);
  }
  return sources;
}

std::vector<bool> Flow::upstream_of(std::vector<std::size_t> steps) const {
  std::vector<bool> marked(steps_.size());
  for (const std::size_t step : steps) marked[step] = true;
  while (!steps.empty()) {
    const std::size_t step = steps.back();
    steps.pop_back();
    for (const std::size_t source : sources_of(step)) {
      if (!marked[source]) steps.push_back(source);
      marked[source] = true;
    }
  }
  return marked;
}

}  // namespace tripod::graph
