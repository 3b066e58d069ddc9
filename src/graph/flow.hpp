#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "graph/pass.hpp"

namespace tripod::graph {

using Resources = std::set<std::string_view>;

bool rasterises(Kind kind);
/// The phase that runs passes of a kind, unless all do.
std::optional<Phase> only_phase(Kind kind);

/// The pass's slots, the depth it tests against, and the outputs that it blends with or covers only in part.
Resources reads_of(const Pass& pass);
Resources writes_of(const Pass& pass);

/// How data moves between the steps of a frame whose queue is in run order. It borrows the frame.
class Flow {
 public:
  struct Step {
    const Pass* pass = nullptr;  ///< Null for a camera.
    Resources reads;
    Resources writes;
  };

  explicit Flow(const Frame& frame);

  /// The cameras, the dispatches, then the queue.
  const std::vector<Step>& steps() const { return steps_; }
  std::size_t first_queued() const { return first_queued_; }
  const Resources& carried() const { return carried_; }

  /// Marks the given steps and all whose results reach them, in this frame or from the one before.
  std::vector<bool> upstream_of(std::vector<std::size_t> steps) const;

 private:
  void find_carried(const Frame& frame);
  std::vector<std::size_t> sources_of(std::size_t step) const;

  std::vector<Step> steps_;
  std::size_t first_queued_;
  std::map<std::string_view, std::vector<std::size_t>> writers_;  ///< Ascending.
  Resources carried_;
};

}  // namespace tripod::graph
