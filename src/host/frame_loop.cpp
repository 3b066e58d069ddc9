#include "host/frame_loop.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"

namespace tripod::host {
namespace {

CameraReport camera_report(const scene::Viewpoint& view, const glm::ivec2& size) {
  using Triple = std::array<double, 3>;
  return {std::bit_cast<Triple>(view.eye), std::bit_cast<Triple>(view.forward()), std::bit_cast<Triple>(view.axes[1]),
          std::bit_cast<std::array<double, 16>>(scene::view_projection(view, size))};
}

std::string why_nothing_is_in_view(const scene::Bounds& bounds) {
  if (bounds.empty()) return "the scene has no visible geometry";
  return std::format(
      "the scene lies between {:.4g},{:.4g},{:.4g} and {:.4g},{:.4g},{:.4g}; the camera may be looking past it, "
      "or at the back of single-sided surfaces",
      bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z);
}

}  // namespace

FrameLoop::FrameLoop(const Request& request, Resources& resources, const Observer& observer, Deadline deadline)
    : observer_(observer),
      deadline_(deadline),
      stage_(request, resources, deadline),
      settings_(stage_.settings()),
      writer_(request, settings_, stage_.files()),
      studio_(stage_, resources, deadline),
      report_{.device = studio_.engine().info(), .frames = settings_.frames} {
  if (observer_.log)
    observer_.log(std::format("device: {} ({}, {})", report_.device.name, report_.device.kind, report_.device.driver));
  for (const std::string& message : studio_.engine().passed_over) warn(message);
  for (const std::string& message : stage_.scene().warnings) warn(message);
  for (const auto& [name, count] : stage_.scene().fallbacks) report_.counters[name] = count;
  report_.counters["frames_rendered"] = 0;
}

void FrameLoop::warn(const std::string& message) {
  if (!warned_.insert(message).second) return;
  report_.warnings.push_back(message);
  if (observer_.log) observer_.log("warning: " + message);
}

Report FrameLoop::run() && {
  if (settings_.step == 0) fail("--fixed-step 0 follows the wall clock, which a capture cannot; give a step above 0");
  const std::uint32_t last = settings_.strip.first + (settings_.strip.count() - 1) * settings_.strip.stride;
  for (std::uint32_t frame = 0; frame <= last; ++frame) {
    // With nothing carried from frame to frame, only a captured frame and the one before it, for motion, matter.
    if (!stage_.stateful()) frame = std::max(frame, std::max(settings_.strip.first, 1U) - 1);
    if (stage_.stateful() || settings_.strip.has(frame) || settings_.strip.has(frame + 1)) run_frame(frame);
    if (std::chrono::steady_clock::now() > deadline_) fail(ErrorCode::device, "timed out at frame {}", frame);
    if (observer_.progress) observer_.progress(frame + 1, last + 1);
  }
  report_.captures = writer_.finish();
  judge();
  return std::move(report_);
}

void FrameLoop::run_frame(std::uint32_t frame) {
  const Moment moment = stage_.step(frame, frame * settings_.step);
  for (const std::string& message : graph::check(moment.declared, stage_.selection()).messages()) warn(message);
  graph::Frame planned = graph::plan(moment.declared, stage_.selection());
  const bool captured = settings_.strip.has(frame);
  if (!captured && !graph::has_history(planned)) return studio_.pass_over(moment);

  std::vector<render::Output> outputs;
  for (const std::optional<graph::View>& view : stage_.views()) {
    if (captured) outputs.push_back({view, writer_.form()});
  }
  render::FrameResult result = studio_.render(moment, std::move(planned), std::move(outputs));
  record(moment, result);
  saw_something_ |= captured && result.covered_pixels > 0;
  for (std::size_t i = 0; i < result.pictures.size(); ++i) {
    const bool last = frame + settings_.strip.stride > settings_.strip.last && i + 1 == result.pictures.size();
    writer_.add(report_.device, settings_.passes[i], frame, std::move(result.pictures[i]), last);
  }
}

void FrameLoop::record(const Moment& moment, const render::FrameResult& result) {
  ++*report_.counters["frames_rendered"];
  for (const auto& [name, value] : result.counters) {
    const std::uint64_t so_far = report_.counters[name].value_or(0);
    report_.counters[name] = name == "target_bytes" ? std::max(so_far, value) : so_far + value;
  }
  report_.camera = camera_report(moment.view, settings_.size);
  report_.overlaps.clear();
  for (const auto& [pass, nodes] : result.overlaps) {
    for (const auto& [node, pixels] : nodes)
      report_.overlaps.push_back({pass, node, stage_.scene().nodes[node].name, pixels});
  }
  std::ranges::stable_sort(report_.overlaps, std::greater(), &Overlap::pixels);
}

void FrameLoop::judge() {
  if (const auto broken = report_.counters.find("nan_pixels"); broken != report_.counters.end() && broken->second > 0) {
    warn(std::format("{} pixels were NaN or infinite (--pass nan shows them)", *broken->second));
  }
  const auto shines = [](const scene::Material& material) {
    return material.unlit || material.emissive != glm::vec3(0);
  };
  if (settings_.environment == "none" && stage_.selection().wants(0) && stage_.model().on_device->lights().empty() &&
      std::ranges::none_of(stage_.scene().materials, shines)) {
    warn("nothing lights the scene: it has no lights, and --env is none");
  }
  if (saw_something_ || settings_.allow_empty) return;
  report_.failure.emplace(ErrorCode::empty_view, std::format("nothing is in view: {} (--allow-empty accepts this)",
                                                             why_nothing_is_in_view(stage_.bounds())));
}

}  // namespace tripod::host
