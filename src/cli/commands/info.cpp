#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/describe.hpp"
#include "host/json.hpp"
#include "host/resources.hpp"

namespace tripod::cli {
namespace {

int describe_file(const Arguments& arguments) {
  host::Resources resources;
  (arguments.json ? print_json : print_outline)(host::describe_file(arguments.request(), resources));
  return 0;
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Describe a scene, or say how a capture was made",
          .examples = "  tripod info chair.glb\n  tripod info shot.png --json",
          .positionals = {{"FILE", "A scene or an image."}},
          .request_options = {"scene", "variant", "asset-root", "allow-missing"},
          .run = describe_file};
}

}  // namespace tripod::cli
