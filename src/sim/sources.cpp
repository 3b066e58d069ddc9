#include "sim/sources.hpp"

namespace tripod::sim {
namespace {

/// Times this close are the same: a leg that is meant to end with a frame misses it by rounding.
constexpr double instant = 1e-9;

}  // namespace

std::vector<Leg> ScriptedWalk::sample(double delta) {
  std::vector<Leg> played;
  while (delta > instant && !finished()) {
    Leg& leg = legs_[next_];
    played.push_back(leg);
    if (leg.seconds > delta + instant) {
      played.back().seconds = delta;
      leg.seconds -= delta;
    } else {
      ++next_;
    }
    delta -= played.back().seconds;
  }
  return played;
}

std::vector<Leg> Recorder::sample(double delta) {
  std::vector<Leg> played = source_->sample(delta);
  for (const Leg& leg : played) {
    legs_.push_back(leg);
    delta -= leg.seconds;
  }
  if (delta > instant) legs_.push_back({.seconds = delta});
  return played;
}

}  // namespace tripod::sim
