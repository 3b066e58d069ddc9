
#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"

namespace tripod::cli {
namespace {

int run_frames(const Arguments& arguments) {
  const Report report = Session().run(arguments.scene_request(), console_observer());
  if (!arguments.json) {
    print_line(
        formatted("{} frames on {}", report.frames, report.device.kind == "null" ? "no device" : report.device.name));
    for (const auto& [name, value] : report.counters) {
      const CounterInfo& info = report.counter_info.at(name);
      print_line(formatted("{:<22} {:>14}  {:<6}  {}", name, value ? std::to_string(*value) : "not measured",
                           info.source, info.description));
    }
  }
  return print_report(report, arguments.json);
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Render frames with no picture, for counters, traces and timings",
          .examples =
              "  tripod run level.glb --frames 600 --walk '5:1;5:0:0:36' --trace walk.csv\n"
              "  tripod run level.glb --frames 60 --gpu-profile --assert 'nan_pixels<=0'\n"
              "  tripod run world.lua --frames 10000 --backend null",
          .positionals = {scene_positional},
          .request_options = scene_options_and({"pass", "Measuring"}),
          .run = run_frames};
}

}  // namespace tripod::cli
