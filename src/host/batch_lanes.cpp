#include "host/batch_lanes.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "host/camera_rig.hpp"
#include "host/instruments.hpp"
#include "host/simulation.hpp"

namespace tripod::host {
namespace {

/// Lanes take views in runs, since threads that first touch one huge page together each clear a page for it.
constexpr std::size_t views_a_run = 8;
/// Fewer do not repay a lane's pipelines and buffers.
constexpr std::size_t least_views_a_lane = 16;

}  // namespace

void store_view(Batch& batch, std::size_t view, std::size_t pass, const ImageView& pixels, double coverage) {
  const ImageStack& stack = batch.passes.at(pass);
  if (pixels.shape != stack.shape) fail("pass \"{}\" has not the shape that it had for the first camera", stack.pass);
  std::memcpy(stack.data.get() + view * pixels.data.size(), pixels.data.data(), pixels.data.size());
  if (pass == 0) batch.coverage[view] = coverage;
}

bool BatchLanes::can_render(Stage& stage) {
  const Settings& settings = stage.settings();
  if (stage.stateful() || settings.auto_frames || settings.frame_limit) return false;
  if (settings.frames == 1) return true;
  const Moment last = stage.step(settings.frames - 1, (settings.frames - 1) * settings.step);
  return !stage.temporal_effects().any() && !graph::has_history(graph::plan(last.declared, stage.selection()));
}

BatchLanes::BatchLanes(const Request& request, Stage& stage, Resources& resources, Deadline deadline)
    : stage_(stage),
      settings_(stage.settings()),
      resolve_camera_(camera_resolver(request, stage.script_options())),
      deadline_(deadline),
      studio_(stage, resources, deadline),
      features_see_camera_(!settings_.features.empty() || lower_extension(request.scene) == ".lua") {
  const std::uint32_t last = settings_.frames - 1, before = std::max(last, 1U) - 1;
  for (std::uint32_t frame = before; frame <= last; ++frame) {
    moment_ = stage.step(frame, frame * settings_.step);
    studio_.pass_over(moment_);
    if (frame == before) std::tie(scene_before_, time_before_) = std::tie(stage.scene(), moment_.time);
  }
  studio_.engine().renderer.commands().end_frame();
  planned_ = plan(moment_);
}

render::FrameRequest BatchLanes::plan(const Moment& moment) {
  std::vector<render::Output> outputs;
  for (const std::optional<graph::View>& view : stage_.views()) {
    const bool values = settings_.values || (view && settings_.view_values);
    outputs.push_back({view, values ? render::Output::Form::values : render::Output::Form::picture});
  }
  return studio_.request_for(moment, graph::plan(moment.declared, stage_.selection()), std::move(outputs));
}

void BatchLanes::aim(render::FrameRequest& request, const CameraSettings& camera) {
  if (features_see_camera_) {
    const std::scoped_lock lock(scripts_mutex_);
    request = plan(stage_.restage(moment_, camera));
  }
  request.shot.view =
      place_camera(camera, stage_.scene(), framing_of(stage_), stage_.bounds(), settings_.size, moment_.time);
  request.shot.previous_view = moment_.frame == 0 ? request.shot.view
                                                  : place_camera(camera, scene_before_, framing_of(stage_),
                                                                 stage_.bounds(), settings_.size, time_before_);
}

void BatchLanes::run_lane(render::Renderer& renderer, std::span<const Options> cameras, Batch& batch,
                          const Observer& observer) {
  renderer.commands().set_deadline(deadline_);
  renderer.restart();
  render::FrameRequest request = planned_;
  // A view is copied out while the device is at work on the next.
  std::optional<std::pair<std::size_t, render::FrameResult>> running;
  const auto store_running = [&] {
    if (!running) return;
    auto& [view, result] = *running;
    renderer.complete(result);
    for (std::size_t pass = 0; pass < result.pictures.size(); ++pass) {
      const render::Picture& picture = result.pictures[pass];
      store_view(batch, view, pass, picture.view(),
                 static_cast<double>(picture.covered_pixels) / static_cast<double>(picture.shape.pixel_count()));
    }
    nan_pixels_ += result.counters["nan_pixels"];
  };
  const auto next_run = [&] { return next_view_.fetch_add(views_a_run); };
  for (std::size_t view = next_run(); view < cameras.size(); view = (view + 1) % views_a_run ? view + 1 : next_run()) {
    if (failed_) return;
    if (view < first_view_) continue;
    if (observer.progress) observer.progress(view, cameras.size());
    if (Deadline::clock::now() >= deadline_) fail(ErrorCode::device, "timed out at camera {}", view);
    with_context(formatted("camera {}", view), [&] { aim(request, resolve_camera_(cameras[view])); });
    if (stage_.temporal_effects().any() || graph::has_history(request.planned)) renderer.restart();
    render::FrameResult started = renderer.start(*stage_.model().on_device, request);
    batch.cameras[view] = camera_report(request.shot.view, settings_.size);
    store_running();
    running.emplace(view, std::move(started));
  }
  store_running();
}

std::uint64_t BatchLanes::render(std::span<const Options> cameras, std::size_t first, Batch& batch,
                                 const Observer& observer) {
  first_view_ = first;
  Engine& engine = studio_.engine();
  // A lane that is waiting polls, so it needs a core.
  const std::size_t count = std::min({std::size_t{engine.device.adapter().queue_count}, worker_count(),
                                      (cameras.size() - first) / least_views_a_lane + 1});
  while (engine.lanes.size() + 1 < count) engine.lanes.push_back(std::make_unique<render::Renderer>(engine.device));
  const auto run = [&](std::size_t lane) {
    const gpu::Lane bound(lane);
    try {
      run_lane(lane == 0 ? engine.renderer : *engine.lanes[lane - 1], cameras, batch,
               lane == 0 ? observer : Observer());
    } catch (...) {
      failed_ = true;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t lane = 1; lane < count; ++lane) others.push_back(std::async(std::launch::async, run, lane));
  run(0);
  for (std::future<void>& other : others) other.get();
  return nan_pixels_;
}

}  // namespace tripod::host
