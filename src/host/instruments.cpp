#include "host/instruments.hpp"

#include <algorithm>
#include <bit>

#include "base/file.hpp"
#include "host/output_paths.hpp"
#include "host/simulation.hpp"

namespace tripod::host {
namespace {

std::vector<Overlap> overlaps_of(const render::FrameResult& result, const scene::Scene& scene) {
  std::vector<Overlap> overlaps;
  for (const auto& [pass, nodes] : result.overlaps) {
    for (const auto& [node, pixels] : nodes) overlaps.push_back({pass, node, scene.nodes[node].name, pixels});
  }
  std::ranges::stable_sort(overlaps, std::greater(), &Overlap::pixels);
  return overlaps;
}

}  // namespace

CameraReport camera_report(const scene::Viewpoint& view, const glm::ivec2& size) {
  using Triple = std::array<double, 3>;
  return {std::bit_cast<Triple>(view.eye), std::bit_cast<Triple>(view.forward()), std::bit_cast<Triple>(view.axes[1]),
          std::bit_cast<std::array<double, 16>>(scene::view_projection(view, size))};
}

Instruments::Instruments(Stage& stage, bool has_device, bool has_window)
    : stage_(stage),
      settings_(stage.settings()),
      time_passes_(settings_.gpu_profile || std::ranges::any_of(settings_.traces, is_timeline)),
      ledger_(stage, has_device, has_window) {
  if (!stage.has_scripts()) ledger_.check_names(settings_.assertions);
  if (!settings_.recording.empty()) check_not_an_input(settings_.recording, stage.files());
  for (const std::string& path : std::set(std::from_range, settings_.traces)) {
    check_not_an_input(path, stage.files());
    traces_.push_back(open_trace(path));
  }
}

bool Instruments::watch_every_frame() const {
  return time_passes_ || !traces_.empty() || !settings_.assertions.empty();
}

void Instruments::record(const Moment& moment, const render::FrameResult& result, double wall_ms, Report& report) {
  if (stage_.has_scripts()) ledger_.declare(stage_.scripts().counters());
  report.camera = camera_report(moment.view, settings_.size);
  report.overlaps = overlaps_of(result, stage_.scene());
  if (result.exposure) report.exposure = result.exposure->stops;
  if (time_passes_) profile_.add_frame(result.timings);
  const TraceRow row{.frame = moment.frame,
                     .time = moment.time,
                     .camera = report.camera,
                     .exposure = report.exposure,
                     .counters = ledger_.add_frame(result.counters),
                     .timed = time_passes_,
                     .wall_ms = wall_ms,
                     .timings = time_passes_ ? result.timings : std::vector<gpu::Timing>()};
  for (const auto& trace : traces_) trace->add(row);
}

void Instruments::finish(Report& report) {
  for (const auto& trace : traces_) trace->finish();
  if (!settings_.recording.empty()) {
    const std::string text = sim::format_recording(stage_.steering().recording());
    write_file(settings_.recording, std::as_bytes(std::span(text)));
  }
  if (Simulation* simulation = stage_.simulation()) {
    count(simulation->take_counters());
    report.physics = simulation->report(stage_.scene(), stage_.drew_colliders());
    if (const auto& mismatches = report.physics->mismatches) count({{"collider_mismatches", mismatches->size()}});
  }
  report.timings = profile_.summary();
  ledger_.close(settings_.assertions, report);
}

}  // namespace tripod::host
