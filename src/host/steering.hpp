#pragma once

#include "host/settings.hpp"
#include "scene/viewpoint.hpp"
#include "sim/sources.hpp"
#include "sim/walk.hpp"

namespace tripod::host {

/// Someone who stands where the camera does, and looks the same way.
sim::Walker walker_at(const scene::Viewpoint& view);

/// Carries the camera where a walk, or the embedding code's input source, takes it.
class Steering {
 public:
  Steering() = default;
  Steering(const Settings& settings, std::shared_ptr<InputSource> input);

  bool moves() const { return source_ != nullptr; }
  /// Nobody, if the camera is where its options put it.
  std::optional<sim::Walker> walker() const { return walker_ ? walker_ : start_; }

  /// Samples the input for `delta` seconds and puts `view` at the walker, who starts where the first view is unless
  /// there is a spawn. Returns whether anyone is steering.
  bool steer(scene::Viewpoint& view, double delta);

  /// What was sampled so far, if the settings asked for a recording.
  sim::Walk recording() const { return {start_, recorder_ ? recorder_->legs() : std::vector<Leg>()}; }

 private:
  std::shared_ptr<InputSource> source_;
  std::optional<sim::Recorder> recorder_;
  std::optional<sim::Walker> start_, walker_;
};

}  // namespace tripod::host
