#pragma once

#include "render/host_buffers.hpp"
#include "render/passes/pass_runner.hpp"
#include "render/picture.hpp"
#include "render/shade/shading.hpp"
#include "render/temporal/antialiaser.hpp"
#include "render/temporal/exposure_meter.hpp"
#include "render/temporal/supersampler.hpp"

namespace tripod::render {

/// Something to take from a frame.
struct Output {
  enum class Form {
    picture,   ///< RGBA8, for eyes.
    values,    ///< 32-bit numbers.
    unread,    ///< The picture is made, but stays on the device.
    resident,  ///< The same, but views are drawn too, and the result says where it is.
  };
  std::optional<graph::View> view;  ///< None for `final`.
  Form form = Form::picture;

  bool is_read() const { return form == Form::picture || form == Form::values; }
};

struct FrameRequest {
  Shot shot;
  Look isolated_look;  ///< For cameras that see neither the scene's sky nor its sun.
  graph::Frame planned;
  std::uint32_t index = 0;
  double time = 0;
  double step = 0;
  scene::Bounds bounds;
  std::vector<Output> outputs;
  std::uint32_t samples = 1;  ///< How many renders of the scene are averaged into its colour.
};

struct FrameResult {
  std::vector<Picture> pictures;  ///< One per output.
  std::uint64_t covered_pixels = 0;
  Counters counters;
  std::map<std::string, std::map<std::uint32_t, std::uint32_t>> overlaps;  ///< Pixels, by pass and node.
  std::vector<gpu::Timing> timings;
  std::optional<Exposure> exposure;  ///< If it was metered.
  /// While the frame may still be running: what Renderer::complete() will add to the above.
  std::shared_ptr<const Measures> pending;
  bool overlapped = false;  ///< The frame before had not been waited for when this one began.
};

/// Runs planned frames on one device, with at most two in flight.
class Renderer {
 public:
  explicit Renderer(gpu::Device& device);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer() { commands_.drain(); }

  gpu::Commands& commands() { return commands_; }
  Kernels& kernels() { return kernels_; }

  /// Forgets what earlier frames left behind: the next is the first of a run.
  void restart();

  /// Compiles what drawing such a scene takes. It needs none of the scene's data, so it can go on while that loads.
  /// `plain` says that no pass will come between the scene and a picture for eyes.
  void warm_up(const Features& features, const Look& look, bool plain);

  /// Leaves the frame running: its pictures have their pixels once it is complete.
  FrameResult start(const DeviceScene& scene, const FrameRequest& request);
  /// Ends a frame that has been recorded, and leaves it running.
  void submit(FrameResult& result);
  /// Waits for the frame, and adds what the device measured.
  void complete(FrameResult& result);
  /// Copies a resident picture to the host, and waits. Nothing is drawn again.
  void read_back(Picture& picture);

 private:
  class FrameRun;

  FrameResult run_passes(const DeviceScene& scene, const FrameRequest& request);

  gpu::Commands commands_;
  Kernels kernels_;
  Counters counters_;
  gpu::Buffer nan_pixels_, unread_;
  Rasteriser rasteriser_;
  Targets targets_;
  Shading shading_;
  PassRunner passes_;
  Antialiaser antialiaser_;
  ExposureMeter meter_;
  Supersampler supersampler_;
  HostBuffers host_buffers_;
  std::optional<std::uint32_t> history_index_;  ///< The last frame rendered, if it left history.
};

}  // namespace tripod::render
