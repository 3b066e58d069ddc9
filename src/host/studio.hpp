#pragma once

#include "host/frame_source.hpp"

namespace tripod::host {

/// What --env names.
scene::Environment environment_of(const Settings& settings, Resources& resources);

/// Renders a stage's frames on a session's device.
class Studio final : public FrameSource {
 public:
  /// Packs the scene and filters the environment while the device, which the caller has started, is still opening.
  Studio(Stage& stage, Resources& resources, Deadline deadline);

  Engine& engine() const override { return *engine_; }

  render::FrameResult render(const Moment& moment, graph::Frame planned, std::vector<render::Output> outputs,
                             const std::function<void()>& meanwhile) override;
  void pass_over(const Moment& moment) override;
  /// What render() asks of the renderer once the moment has been passed over, with the camera at rest.
  render::FrameRequest request_for(const Moment& moment, graph::Frame planned, std::vector<render::Output> outputs);

 private:
  Stage& stage_;
  Engine* engine_ = nullptr;
  render::Look look_;
  std::optional<render::Look> isolated_look_;
  std::optional<scene::Viewpoint> previous_view_;
  std::optional<std::uint32_t> posed_frame_;
};

}  // namespace tripod::host
