#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "graph/names.hpp"
#include "host/inspect.hpp"
#include "host/json.hpp"

namespace tripod::cli {
namespace {

void print_pass(std::string_view phase, const graph::Pass& pass) {
  std::string line = formatted("{:14}{:>6}  {:9}{:20}", phase, pass.order, name_of(pass.kind), pass.name);
  for (const auto& [slot, resource] : pass.inputs) line += formatted(" {}={}", slot, resource);
  for (const auto& [slot, resource] : pass.storage) line += formatted(" {}<->{}", slot, resource);
  for (const std::string& resource : pass.outputs) line += " -> " + resource;
  print_line(trimmed(line));
}

int print_schedule(const Arguments& arguments) {
  const bool dot = arguments.find("dot") == "true";
  if (dot && arguments.json) fail("--dot and --json cannot be used together");
  host::Resources resources;
  const host::Schedule schedule = host::check_schedule(arguments.request(), resources);
  if (arguments.json) {
    print_json(host::json_of(schedule));
  } else if (dot) {
    print_line(trimmed(graph::to_dot(schedule.planned, schedule.findings)));
  } else {
    for (const graph::CameraPass& camera : schedule.planned.cameras) print_line("camera -> " + camera.output);
    for (const graph::Pass& pass : schedule.planned.dispatches) print_pass("dispatch", pass);
    for (const graph::Pass& pass : schedule.planned.queue) print_pass(name_of(pass.phase), pass);
  }
  for (const std::string& message : schedule.findings.messages()) log_line(message);
  return schedule.findings.empty() ? 0 : static_cast<int>(ErrorCode::check_failed);
}

}  // namespace

Command schedule_command() {
  return {.name = "schedule",
          .summary = "List a frame's passes and check their order",
          .examples =
              "  tripod schedule chair.glb --feature glow.lua\n"
              "  tripod schedule world.lua --dot | dot -Tsvg > passes.svg",
          .positionals = {scene_positional},
          .options = {{.name = "dot", .help = "Print a Graphviz graph."}},
          .request_options =
              [] {
                auto names = scene_options;
                names.emplace_back("pass");
                return names;
              }(),
          .run = print_schedule};
}

}  // namespace tripod::cli
