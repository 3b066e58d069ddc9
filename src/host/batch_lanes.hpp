#pragma once

#include <atomic>
#include <mutex>

#include "host/studio.hpp"
#include "tripod/batch.hpp"

namespace tripod::host {

/// Stores one pass of a view in its place. Threads may store different views at once.
void store_view(Batch& batch, std::size_t view, std::size_t pass, const ImageView& pixels, double coverage);

/// Renders views of a frame that depends on no other. The scene is posed and the passes are planned once, and each of
/// the device's queues gets a renderer and a thread, so that one view's waits are filled with the work of others.
class BatchLanes {
 public:
  /// Whether the stage's last frame is such a frame. This steps the stage, unless it is stateful.
  static bool can_render(Stage& stage);

  BatchLanes(const Request& request, Stage& stage, Resources& resources, Deadline deadline);

  /// Fills in the views from `first` on, and returns how many of their pixels were NaN or infinite. Call it once.
  std::uint64_t render(std::span<const Options> cameras, std::size_t first, Batch& batch, const Observer& observer);

 private:
  render::FrameRequest plan(const Moment& moment);
  void aim(render::FrameRequest& request, const CameraSettings& camera);
  void run_lane(render::Renderer& renderer, std::span<const Options> cameras, Batch& batch, const Observer& observer);

  Stage& stage_;
  const Settings& settings_;
  CameraResolver resolve_camera_;
  Deadline deadline_;
  Studio studio_;
  scene::Scene scene_before_;  ///< As it was posed a frame earlier, for motion.
  double time_before_ = 0;
  Moment moment_;
  render::FrameRequest planned_;
  bool features_see_camera_;
  std::mutex scripts_mutex_;
  std::size_t first_view_ = 0;
  std::atomic<std::size_t> next_view_;
  std::atomic<bool> failed_;
  std::atomic<std::uint64_t> nan_pixels_;
};

}  // namespace tripod::host
