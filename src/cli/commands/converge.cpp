
#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"

namespace tripod::cli {
namespace {

void print_steps(const Convergence& convergence) {
  print_line(formatted("{:>8} {:>9} {:>9}", "frames", "mean", "change"));
  for (const auto& [frames, mean, change] : convergence.steps)
    print_line(formatted("{:>8} {:>9.3f} {:>9}", frames, mean, change ? formatted("{:.3f}", *change) : "-"));
  if (convergence.settled_at) {
    print_line(formatted("settled at --frames {}: every later change is under {}/255", *convergence.settled_at,
                         convergence.tolerance));
  }
}

int converge(const Arguments& arguments) {
  Request request = arguments.scene_request();
  if (const auto tolerance = arguments.find("tolerance")) request.flags.emplace_back("settle-tolerance", *tolerance);
  const Report report = Session().converge(request, console_observer());
  if (report.convergence && !arguments.json) print_steps(*report.convergence);
  return print_report(report, arguments.json);
}

}  // namespace

Command converge_command() {
  return {.name = "converge",
          .summary = "Find how many frames a picture takes to settle",
          .examples =
              "  tripod converge room.glb --aa taa --exposure auto\n  tripod converge room.lua --max-frames 1024 "
              "--tolerance 0.1",
          .positionals = {scene_positional},
          .options = {{.name = "tolerance", .value = "LEVELS", .help = "The same as --settle-tolerance."}},
          .request_options = scene_options_and({"pass", "allow-empty", "Settling"}),
          .run = converge};
}

}  // namespace tripod::cli
