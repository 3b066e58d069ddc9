#pragma once

#include <utility>

#include "tripod/input.hpp"

namespace tripod::sim {

/// Plays legs, typed or recorded, then stands still. At the deltas it was recorded with, a recording replays to the
/// bit; at any others it follows the same path.
class ScriptedWalk final : public InputSource {
 public:
  explicit ScriptedWalk(std::vector<Leg> legs) : legs_(std::move(legs)) {}

  std::vector<Leg> sample(double delta) override;
  bool finished() const { return next_ == legs_.size(); }

 private:
  std::vector<Leg> legs_;  ///< The next one holds the seconds that it has left.
  std::size_t next_ = 0;
};

/// Passes another source's input on, and keeps it. That source must outlive this.
class Recorder final : public InputSource {
 public:
  explicit Recorder(InputSource& source) : source_(&source) {}

  std::vector<Leg> sample(double delta) override;
  const std::vector<Leg>& legs() const { return legs_; }

 private:
  InputSource* source_;
  std::vector<Leg> legs_;
};

}  // namespace tripod::sim
