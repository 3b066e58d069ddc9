#pragma once

#include "script/pass_reader.hpp"

namespace tripod::script {

/// Gathers what scripts ask of the coming frame. Defines compute.dispatch, renderer.camera, renderer.passSchedule and
/// request_capture, and makes the `ctx` of render hooks.
class FrameBuilder {
 public:
  FrameBuilder(State& state, Registry& registry, Programs& programs);

  /// Passes may be enqueued between these two. `context` must last until then.
  void begin(const FrameContext& context);
  graph::Frame finish();
  /// Pushes a table that describes the frame, with `enqueue`.
  Value push_context();

  /// Whether a script has asked for work outside its render hook, which only one frame will do.
  bool has_pending_work() const { return !frame_.dispatches.empty() || !frame_.cameras.empty() || !captures_.empty(); }
  std::vector<std::string> take_capture_requests() { return std::exchange(captures_, {}); }

 private:
  void enqueue(const Value& table);
  void dispatch(const Value& table);
  void add_camera(const Value& table);
  void add_targets(graph::Frame& frame) const;
  int push_schedule();

  State& state_;
  Registry& registry_;
  PassReader reader_;
  Reference enqueue_;
  const FrameContext* context_ = nullptr;
  graph::Selection selection_{.channels = {0}};
  graph::Frame frame_;
  std::optional<graph::Frame> previous_;
  std::vector<std::string> captures_;
};

}  // namespace tripod::script
