#include "cli/application.hpp"

namespace tripod::cli {

Command view_command() {
  return {.name = "view",
          .summary = "Show a scene in a window",
          .examples =
              "  tripod view chair.glb\n"
              "  tripod view level.glb --spawn 0,1.7,0,90 --record walk.txt\n"
              "  tripod view chair.glb --profile readback --frames 60 -o last.png\n"
              "\n"
              "Drag orbits, right-drag looks, middle-drag pans, the wheel zooms, WASDQE fly and Home goes back.\n"
              "A click probes. [ and ] change the view, Space pauses, . steps, Tab hides the panel, R reloads,\n"
              "P saves a screenshot, C prints the capture command and Esc quits.",
          .positionals = {scene_positional},
          .options = window_options(),
          .request_options = scene_options_and({"Output", "Measuring"}),
          .run = [](const Arguments& arguments) {
            return view_and_report({.scene = arguments.scene_request().scene}, arguments);
          }};
}

}  // namespace tripod::cli
