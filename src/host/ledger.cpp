#include "host/ledger.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"

namespace tripod::host {
namespace {

constexpr std::string_view host = "host", device = "device";

struct BuiltIn {
  const char* name;
  std::string_view source;
  std::string_view description;
};

constexpr BuiltIn frame_counters[] = {
    {"frames_rendered", host, "Frames that the device drew."},
    {"passes_scheduled", host, "Passes in those frames' schedules, or in every frame's if there is no device."},
    {"dispatches", host, "Compute dispatches."},
    {"pipelines_compiled", host, "Pipelines made, from source or from the cache."},
    {"readbacks", host, "Pictures read back from the device."},
    {"target_bytes", host, "The most memory that one frame's targets took."},
    {"clusters", host, "Clusters of triangles submitted."},
    {"triangles_submitted", host, "Triangles submitted."},
    {"clusters_culled", device, "Clusters that were out of view, or faced away."},
    {"triangles_clipped", device, "Triangles that crossed a clipping plane."},
    {"triangles_rasterised", device, "Triangles that were left after culling."},
    {"pixels_shaded", device, "Pixels with a surface to shade."},
    {"fragments_shaded", device, "Surfaces shaded, of which a pixel may have several."},
    {"splats_submitted", host, "Gaussian splats submitted."},
    {"splats_in_view", device, "Splats that touch the picture."},
    {"splat_bin_entries", device, "Entries in the lists of splats, one for each 32x32 bin that a splat reaches."},
    {"list_overflows", device, "Times that a work list was full, and was grown and filled again."},
    {"shadow_pages_marked", device, "Shadow pages that visible surfaces wanted."},
    {"shadow_pages_drawn", device, "Shadow pages that were not resident, and were drawn."},
    {"shadow_pages_resident", device, "The most shadow pages in memory in one frame."},
    {"shadow_pages_invalidated", device, "Shadow pages dropped because a caster or a light moved."},
    {"shadow_triangles", device, "Triangles drawn into shadow pages."},
    {"shadow_lookups_answered", device, "Shadow lookups that found the page they wanted."},
    {"shadow_lookups_absent", device, "Shadow lookups whose page was absent, so that a coarser one answered."},
    {"history_rejected", device, "Pixels whose TAA history was off the screen or of another surface."},
    {"nan_pixels", device, "Pixels of the final picture that were NaN or infinite."},
};

constexpr BuiltIn window_counters[] = {
    {"frames_presented", host, "Pictures handed to the window."},
    {"frames_overlapped", host, "Frames begun before the last had been waited for."},
    {"swapchains_built", host, "Swapchains made: one, and one more for each change of size."},
    {"queue_idle_waits", host, "Times that the frame loop waited for the whole queue to drain."},
};

constexpr BuiltIn physics_counters[] = {
    {"physics_bodies", host, "Dynamic and kinematic bodies."},
    {"physics_colliders", host, "Colliders, sensors included."},
    {"physics_steps", host, "Steps of the simulation, of which a frame has several."},
    {"physics_contacts", host, "Points of contact, summed over those steps."},
    {"sensor_events", host, "Times that something entered or left a sensor."},
    {"walk_blocked_frames", host, "Frames in which a walk covered under a tenth of its way."},
    {"collider_mismatches", host, "Nodes whose collider and mesh disagree, if a view draws the colliders."},
};

/// Their totals are the most of any frame.
constexpr std::string_view peak_counters[] = {"target_bytes", "shadow_pages_resident", "physics_bodies",
                                              "physics_colliders"};

/// A report lists only those that were taken, but any may be asserted on.
constexpr std::string_view fallback_names[] = {
    "clamped_values",      "flat_normals",          "generated_tangents",  "ignored_channels", "ignored_instances",
    "implied_scenes",      "incomplete_primitives", "letter_case_matches", "misplaced_roots",  "missing_images",
    "missing_uv_sets",     "non_finite_attributes", "non_finite_splats",   "repaired_normals", "repaired_tangents",
    "skipped_primitives",  "sourceless_textures",   "unknown_extensions",  "unknown_values",   "unused_skins",
    "unweighted_vertices", "ignored_physics",       "ignored_joint_parts"};

}  // namespace

Ledger::Ledger(const Stage& stage, bool has_device, bool has_window) : has_device_(has_device) {
  for (const auto& [name, source, description] : frame_counters) add(name, source, description);
  if (has_window) {
    for (const auto& [name, source, description] : window_counters) add(name, source, description);
  }
  if (stage.simulation()) {
    for (const auto& [name, source, description] : physics_counters) add(name, source, description);
    blank_frame_["collider_mismatches"] = totals_["collider_mismatches"] = std::nullopt;
  }
  if (!stage.selection().wants(0)) blank_frame_["nan_pixels"] = totals_["nan_pixels"] = std::nullopt;
  std::uint64_t fallbacks = 0;
  for (const auto& [name, count] : stage.scene().fallbacks) {
    info_[name] = {std::string(host), "A fallback in loading the scene; the warnings say where."};
    totals_[name] = count;
    fallbacks += count;
  }
  info_["fallbacks"] = {std::string(host), "Fallbacks of every kind in loading the scene."};
  totals_["fallbacks"] = fallbacks;
}

void Ledger::add(const std::string& name, std::string_view source, std::string_view description) {
  info_[name] = {std::string(source), std::string(description)};
  blank_frame_[name] = totals_[name] = has_device_ || source == host ? std::optional<std::uint64_t>(0) : std::nullopt;
}

void Ledger::declare(const std::vector<script::Counter>& counters) {
  for (const auto& [name, description] : counters) {
    if (script_counters_.contains(name)) continue;
    if (info_.contains(name))
      fail("a feature declares the counter \"{}\", which is built in; give it another name", name);
    add(name, device, description);
    script_counters_.insert(name);
  }
}

CounterValues Ledger::add_frame(const render::Counters& counted) {
  CounterValues values = blank_frame_;
  for (const auto& [name, value] : counted) {
    if (!info_.contains(name)) add(name, device, "");
    values[name] = value;
    const std::uint64_t so_far = totals_[name].value_or(0);
    totals_[name] = std::ranges::contains(peak_counters, name) ? std::max(so_far, value) : so_far + value;
  }
  return values;
}

void Ledger::check_names(std::span<const Assertion> assertions) const {
  for (const Assertion& assertion : assertions) {
    if (totals_.contains(assertion.counter) || std::ranges::contains(fallback_names, assertion.counter)) continue;
    std::string known;
    for (const std::string& name : totals_ | std::views::keys) known += name + ", ";
    fail("--assert {}: there is no counter \"{}\"; there are {}and each kind of fallback", assertion.text(),
         assertion.counter, known);
  }
}

void Ledger::close(std::span<const Assertion> assertions, Report& report) const {
  check_names(assertions);
  report.counters = totals_;
  report.counter_info = info_;
  std::string broken;
  for (const Assertion& assertion : assertions) {
    const std::optional<std::uint64_t> total = totals_.contains(assertion.counter) ? totals_.at(assertion.counter) : 0;
    if (total && assertion.holds(*total)) continue;
    broken += formatted("{}{} does not hold: it {}", broken.empty() ? "" : "; ", assertion.text(),
                        total ? formatted("is {}", *total) : "was not measured");
  }
  if (!broken.empty()) report.failure.emplace(ErrorCode::check_failed, broken);
}

}  // namespace tripod::host
