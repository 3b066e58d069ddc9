#pragma once

#include "host/stage.hpp"

namespace tripod::host {

/// What paints the frame loop's frames: the scene renderer, or an application's Painter.
class FrameSource {
 public:
  virtual ~FrameSource() = default;

  virtual Engine& engine() const = 0;

  /// As Renderer::start(). Frames come in rising order, though a window may ask for the last again.
  /// `meanwhile` may be called once the stage has been read; the stage is not touched after that.
  virtual render::FrameResult render(const Moment& moment, graph::Frame planned, std::vector<render::Output> outputs,
                                     const std::function<void()>& meanwhile) = 0;
  /// A frame that is not rendered must still be passed over if the next one is, because motion vectors compare the two.
  virtual void pass_over(const Moment&) {}
};

/// Has the request's painter draw each frame, on a device that the caller has started with graphics.
std::unique_ptr<FrameSource> set_up_easel(const Request& request, Stage& stage, Resources& resources,
                                          Deadline deadline);

}  // namespace tripod::host
