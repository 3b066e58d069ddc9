#include "cli/console.hpp"

#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <iostream>
#include <set>

#include "base/format.hpp"
#include "host/json.hpp"

namespace tripod::cli {
namespace {

using host::Json;

std::string scalar_text(const Json& json) { return json.is_string() ? json.get<std::string>() : host::dump(json); }

bool is_flat(const Json& json) {
  return !json.is_structured() || json.empty() || (json.is_array() && std::ranges::all_of(json, &Json::is_number));
}

void print_nested(const Json& json, const std::string& indent) {
  for (const auto& [key, value] : json.items()) {
    if (is_flat(value)) {
      print_line(
          formatted("{}{}: {}", indent, key, value.is_structured() && value.empty() ? "none" : scalar_text(value)));
    } else {
      print_line(formatted("{}{}:", indent, key));
      print_nested(value, indent + "  ");
    }
  }
}

void print_paths(const std::vector<Capture>& captures) {
  std::set<std::string> printed;
  for (const Capture& capture : captures) {
    if (printed.insert(capture.path.string()).second) print_line(capture.path.string());
  }
}

void log_greatest_changes(const std::vector<Capture>& captures) {
  std::map<std::string, std::vector<const Capture*>> strips;
  for (const Capture& capture : captures) {
    if (capture.change) strips[capture.pass].push_back(&capture);
  }
  for (const auto& [pass, strip] : strips) {
    double sum = 0;
    for (const Capture* capture : strip) sum += capture->change->mean;
    const Capture& worst =
        *std::ranges::max(strip, {}, [](const Capture* capture) { return capture->change->worst_tile; });
    log_line(formatted(
        "{}: neighbouring frames differ by {:.3f}/255 on average; the worst 32x32 tile by {:.3f}, at {},{} in frame {}",
        pass, sum / static_cast<double>(strip.size()), worst.change->worst_tile, worst.change->tile_at[0],
        worst.change->tile_at[1], worst.frame));
  }
}

void print_timings(const std::vector<PassTiming>& timings) {
  print_line(formatted("{:<24} {:>7} {:>10} {:>10}", "pass", "frames", "median ms", "p95 ms"));
  for (const auto& [pass, frames, median, p95] : timings)
    print_line(formatted("{:<24} {:>7} {:>10.3f} {:>10.3f}", pass, frames, median, p95));
}

void log_mismatches(const std::vector<ColliderMismatch>& mismatches) {
  for (const auto& [node, name, distance, mesh_outside, collider_away] : mismatches) {
    log_line(formatted(
        "physics: node {} {:?}: collider and mesh disagree by {:.3g} m (the mesh sticks out {:.3g} m; the collider is "
        "up to {:.3g} m from it)",
        node, name, distance, mesh_outside, collider_away));
  }
}

}  // namespace

void print_line(std::string_view line) { std::cout << line << '\n'; }
void log_line(std::string_view line) { std::cerr << formatted("tripod: {}\n", line); }
void print_json(const Json& json) { print_line(host::dump(json, 2)); }
void print_outline(const Json& json) { print_nested(json, ""); }

Observer console_observer(std::string_view unit) {
  if (!isatty(STDERR_FILENO)) return {.log = log_line};
  namespace option = indicators::option;
  const auto bar = std::make_shared<indicators::ProgressBar>(option::BarWidth{40}, option::Stream{std::cerr},
                                                             option::ShowRemainingTime{true});
  const auto progress = [bar, unit, shown = std::uint64_t{0}](std::uint32_t done, std::uint32_t total) mutable {
    const std::uint64_t percent = std::uint64_t{100} * done / total;
    // A run that is over in one step needs no bar.
    if (percent == shown || (shown == 0 && done == total)) return;
    bar->set_option(option::PostfixText{formatted("{} {} of {}", unit, done, total)});
    bar->set_progress(shown = percent);
  };
  return {log_line, progress};
}

int exit_code_of(const std::optional<Error>& failure) {
  if (!failure) return 0;
  log_line(formatted("error: {}", failure->what()));
  return static_cast<int>(failure->code());
}

int print_report(const Report& report, bool json) {
  if (json) {
    print_line(to_json(report));
  } else {
    print_paths(report.captures);
    log_greatest_changes(report.captures);
    if (report.timings) print_timings(*report.timings);
    for (const Overlap& overlap : report.overlaps) {
      log_line(formatted("{}: node {} {:?}: {} pixels", overlap.pass, overlap.node, overlap.name, overlap.pixels));
    }
    if (report.physics && report.physics->mismatches) log_mismatches(*report.physics->mismatches);
  }
  return exit_code_of(report.failure);
}

}  // namespace tripod::cli
