// What a run's report warns of, and whether it fails.
#include <algorithm>

#include "base/error.hpp"
#include "host/frame_loop.hpp"
#include "host/simulation.hpp"

namespace tripod::host {
namespace {

/// Past these, temporal effects have a visible way to go.
constexpr std::uint32_t settled_history = render::history_frames / 2;
constexpr double settled_stops = 0.1;

std::string why_nothing_is_in_view(const scene::Bounds& bounds) {
  if (bounds.empty()) return "the scene has no visible geometry";
  return formatted(
      "the scene lies between {:.4g},{:.4g},{:.4g} and {:.4g},{:.4g},{:.4g}; the camera may be looking past it, "
      "or at the back of single-sided surfaces",
      bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z);
}

}  // namespace

void FrameLoop::warn(const std::string& message) {
  if (!warned_.insert(message).second) return;
  report_.warnings.push_back(message);
  if (observer_.log) observer_.log("warning: " + message);
}

void FrameLoop::warn_if_unsettled(std::uint32_t frame, const render::FrameResult& result) {
  if (!may_warn_unsettled_) return;
  const double stops_to_go = result.exposure ? std::abs(result.exposure->wanted - result.exposure->stops) : 0;
  std::string cause = unsettled_;
  if (stage_.temporal_effects().antialiasing && frame + 1 < settled_history)
    cause = formatted("TAA has {} of its {} samples", frame + 1, render::history_frames);
  if (stops_to_go > settled_stops) cause = formatted("the exposure has {:.2g} stops to go", stops_to_go);
  if (cause.empty()) return;
  may_warn_unsettled_ = false;
  warn(formatted("frame {} has not settled: {} (run more frames, or --frames auto)", frame, cause));
}

void FrameLoop::judge() {
  if (const Simulation* simulation = stage_.simulation()) {
    for (const std::string& message : simulation->warnings(stage_.scene())) warn(message);
  } else if (stage_.drew_colliders()) {
    warn("the scene has no colliders to draw (--collide meshes gives each mesh one)");
  }
  if (const std::optional<std::uint64_t> broken = report_.counters.at("nan_pixels"); broken > 0)
    warn(formatted("{} pixels were NaN or infinite (--pass nan shows them)", *broken));
  if (const std::optional<std::uint64_t> absent = report_.counters.at("shadow_lookups_absent"); absent > 0)
    warn(formatted("{} shadow lookups found no page, so shadows are coarser or missing (raise --shadow-pages)",
                   *absent));
  if (instruments_->time_passes() && !report_.timings)
    warn("pass timings were not measured: there is no device that has timers");
  const auto shines = [](const scene::Material& material) {
    return material.unlit || material.emissive != glm::vec3(0);
  };
  if (source_ && !is_only_painted() && settings_.environment == "none" && stage_.selection().wants(0) &&
      stage_.model().on_device->lights().empty() && std::ranges::none_of(stage_.scene().materials, shines)) {
    warn("nothing lights the scene: it has no lights, and --env is none");
  }
  if (settling_) report_.convergence = settling_->result();
  if (settling_ && !report_.failure) report_.failure = settling_->failure();
  if (report_.failure || saw_something_ || settings_.allow_empty || (!writer_ && !settling_)) return;
  report_.failure.emplace(ErrorCode::empty_view, formatted("nothing is in view: {} (--allow-empty accepts this)",
                                                           why_nothing_is_in_view(stage_.bounds())));
}

}  // namespace tripod::host
