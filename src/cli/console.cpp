#include "cli/console.hpp"

#include <unistd.h>

#include <format>
#include <indicators/progress_bar.hpp>
#include <iostream>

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
          std::format("{}{}: {}", indent, key, value.is_structured() && value.empty() ? "none" : scalar_text(value)));
    } else {
      print_line(std::format("{}{}:", indent, key));
      print_nested(value, indent + "  ");
    }
  }
}

}  // namespace

void print_line(std::string_view line) { std::cout << line << '\n'; }
void log_line(std::string_view line) { std::cerr << std::format("tripod: {}\n", line); }
void print_json(const Json& json) { print_line(host::dump(json, 2)); }
void print_outline(const Json& json) { print_nested(json, ""); }

Observer console_observer() {
  if (!isatty(STDERR_FILENO)) return {.log = log_line};
  namespace option = indicators::option;
  const auto bar = std::make_shared<indicators::ProgressBar>(option::BarWidth{40}, option::Stream{std::cerr},
                                                             option::ShowRemainingTime{true});
  const auto progress = [bar, shown = std::uint64_t{0}](std::uint32_t done, std::uint32_t total) mutable {
    const std::uint64_t percent = std::uint64_t{100} * done / total;
    // A run that is over in one step needs no bar.
    if (percent == shown || (shown == 0 && done == total)) return;
    bar->set_option(option::PostfixText{std::format("frame {} of {}", done, total)});
    bar->set_progress(shown = percent);
  };
  return {log_line, progress};
}

int print_report(const Report& report, bool json) {
  if (json) {
    print_line(to_json(report));
  } else {
    for (const Capture& capture : report.captures) print_line(capture.path.string());
    for (const Overlap& overlap : report.overlaps) {
      log_line(std::format("{}: node {} {:?}: {} pixels", overlap.pass, overlap.node, overlap.name, overlap.pixels));
    }
  }
  if (!report.failure) return 0;
  log_line(std::format("error: {}", report.failure->what()));
  return static_cast<int>(report.failure->code());
}

}  // namespace tripod::cli
