#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/settings.hpp"

namespace tripod::cli {

Command capture_command() {
  Command command{.name = "capture",
                  .summary = "Render a scene to a file",
                  .examples =
                      "  tripod capture chair.glb -o chair.png\n"
                      "  tripod capture chair.glb --pass depth,normal -o {pass}.npy\n"
                      "  tripod capture chair.glb --turntable 90 --strip 0-239 -o frames/{frame}.png",
                  .positionals = {{"SCENE", "A .gltf, .glb or .lua file."}},
                  .request_options = scene_options,
                  .run = [](const Arguments& arguments) {
                    const Request request = arguments.request();
                    if (request.scene.empty()) fail("the scene's path is empty");
                    if (host::resolve_settings(request).output.empty())
                      fail("say where to write the picture, with -o shot.png");
                    return print_report(Session().capture(request, console_observer()), arguments.json);
                  }};
  command.request_options.emplace_back("Output");
  return command;
}

}  // namespace tripod::cli
