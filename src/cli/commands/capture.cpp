#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/settings.hpp"

namespace tripod::cli {
namespace {

int capture(const Arguments& arguments) {
  const Request request = arguments.scene_request();
  if (host::resolve_settings(request).output.empty()) fail("say where to write the picture, with -o shot.png");
  return print_report(Session().capture(request, console_observer()), arguments.json);
}

}  // namespace

Command capture_command() {
  return {.name = "capture",
          .summary = "Render a scene to a file",
          .examples =
              "  tripod capture chair.glb -o chair.png\n"
              "  tripod capture chair.glb --pass depth,normal -o {pass}.npy\n"
              "  tripod capture chair.glb --pass final,normal,uv --sheet -o sheet.png\n"
              "  tripod capture chair.glb --turntable 90 --strip 0-239 -o frames/{frame}.png",
          .positionals = {scene_positional},
          .request_options = scene_options_and({"Output", "Settling", "Measuring"}),
          .run = capture};
}

}  // namespace tripod::cli
