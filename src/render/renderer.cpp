#include "render/renderer.hpp"

#include <algorithm>

#include "graph/schedule.hpp"
#include "render/shadow/shadows.hpp"

namespace tripod::render {

Renderer::Renderer(gpu::Device& device)
    : commands_(device),
      kernels_(commands_),
      nan_pixels_(device.create_buffer(4, gpu::Memory::device)),
      rasteriser_(kernels_, counters_),
      targets_(commands_),
      shading_(kernels_, rasteriser_, counters_, nan_pixels_.address),
      passes_(kernels_, rasteriser_, targets_, counters_),
      antialiaser_(kernels_, rasteriser_, targets_),
      meter_(kernels_),
      supersampler_(kernels_) {}

void Renderer::restart() {
  // A frame that failed may have left commands and tallies behind.
  kernels_.tallies().begin_frame();
  commands_.end_frame();
  commands_.take_timings();
  passes_.end_frame();
  targets_.reset();
  history_index_.reset();
  meter_.restart();
  shading_.shadows().restart();
  host_buffers_.trim();
}

void Renderer::warm_up(const Features& features, const Look& look, bool plain) {
  std::vector<KernelSource> sources = Shading::kernels_for(features, look);
  if (plain && !sources.empty()) sources.push_back(Shading::picture_kernel(look));
  kernels_.warm_up(sources);
}

void Renderer::read_back(Picture& picture) {
  const std::size_t size = picture.shape.byte_size();
  const auto buffer = host_buffers_.take(commands_.device(), size);
  commands_.label("frame.readback");
  commands_.barrier();
  picture.canvas.handle ? commands_.copy(picture.canvas, *buffer) : commands_.copy(picture.buffer, *buffer, size);
  commands_.end_frame();
  picture.pixels = Blob(buffer, {buffer->mapped, size});
}

FrameResult Renderer::start(const DeviceScene& scene, const FrameRequest& request) {
  counters_ = {{"list_overflows", 0}, {"fragments_shaded", 0}, {"pixels_shaded", 0}};
  const std::size_t dispatches_before = kernels_.dispatches();
  const bool overlapped = commands_.overlapping();
  rasteriser_.forget();
  shading_.surroundings().begin_frame();
  shading_.shadows().begin_frame(request.bounds);
  targets_.begin_frame(request.planned, request.shot.size, history_index_ && *history_index_ + 1 == request.index);
  history_index_ = graph::has_history(request.planned) ? std::optional(request.index) : std::nullopt;
  commands_.label("frame.begin");
  kernels_.tallies().begin_frame();
  commands_.fill(nan_pixels_, 0, 4);
  commands_.barrier();

  FrameResult result = run_passes(scene, request);

  commands_.label("frame.end");
  if (std::ranges::any_of(request.outputs, [](const Output& output) { return !output.view; }))
    kernels_.tallies().watch("nan_pixels", nan_pixels_);
  passes_.end_frame();
  result.overlapped = overlapped;
  result.counters = std::move(counters_);
  result.counters["readbacks"] = std::ranges::count_if(request.outputs, &Output::is_read);
  result.counters["dispatches"] = kernels_.dispatches() - dispatches_before;
  result.counters["pipelines_compiled"] = kernels_.take_compiled();
  result.counters["target_bytes"] = targets_.allocated_bytes();
  submit(result);
  return result;
}

void Renderer::submit(FrameResult& result) {
  result.pending = kernels_.tallies().end_frame();
  commands_.submit_frame();
}

void Renderer::complete(FrameResult& result) {
  const std::shared_ptr<const Measures> measures = std::move(result.pending);
  if (!measures) return;
  if (!measures->complete) commands_.wait_for_submitted();
  for (const auto& [name, value] : measures->counters) result.counters[name] += value;
  result.overlaps.insert_range(measures->overlaps);
  result.timings.append_range(measures->timings);
}

}  // namespace tripod::render
