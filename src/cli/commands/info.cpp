#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/json.hpp"
#include "host/provenance.hpp"
#include "host/stage.hpp"
#include "image/files.hpp"
#include "scene/describe.hpp"

namespace tripod::cli {
namespace {

host::Json describe_image(const std::filesystem::path& path) {
  const Image image = load_image(path);
  constexpr std::array type_names{"uint8", "uint16", "uint32", "float32"};
  host::Json json{{"width", image.shape.width},
                  {"height", image.shape.height},
                  {"channels", image.shape.channels},
                  {"type", type_names.at(static_cast<std::size_t>(image.shape.type))}};
  if (const host::Json provenance = host::read_provenance(image.metadata); provenance.is_object())
    json.update(provenance);
  return json;
}

host::Json describe_scene(const Request& request) {
  host::Resources resources;
  return scene::describe(host::Stage(request, resources, host::Deadline::max()).scene());
}

int describe_file(const Arguments& arguments) {
  const Request request = arguments.request();
  const bool is_image = image::format_named_by(request.scene).has_value();
  (arguments.json ? print_json : print_outline)(is_image ? describe_image(request.scene) : describe_scene(request));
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
