#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/baking.hpp"
#include "host/json.hpp"

namespace tripod::cli {
namespace {

int bake(const Arguments& arguments) {
  Request request = arguments.scene_request();
  Options quality = arguments.own;
  request.flags.emplace_back("output", arguments.find("output").value_or(""));
  std::erase_if(quality, [](const auto& option) { return option.first == "output"; });
  const host::Json report = host::bake_lightmap(request, quality, Session().resources(), console_observer("step"));
  for (const host::Json& warning : report["warnings"]) log_line("warning: " + warning.get<std::string>());
  if (arguments.json) {
    print_json(report);
  } else {
    log_line(formatted("baked {} texels, each {:.3g} m across", report["counters"]["texels"].get<std::uint64_t>(),
                       report["texel_size"].get<double>()));
    print_line(report["path"].get<std::string>());
  }
  return 0;
}

}  // namespace

Command bake_command() {
  std::vector<OptionInfo> options{
      {.name = "output", .value = "FILE", .help = "The file to write (default: NAME.lightmap, after the scene)."}};
  options.append_range(host::bake_options());
  return {.name = "bake",
          .summary = "Path-trace a scene's light into a lightmap",
          .examples =
              "  tripod bake room.glb -o room.lightmap\n"
              "  tripod capture room.glb --lightmap room.lightmap --pass final,lightmap -o {pass}.png",
          .positionals = {scene_positional},
          .options = options,
          .request_options = {"scene", "variant", "asset-root", "allow-missing", "feature", "animation", "env", "sun",
                              "workers", "timeout"},
          .run = bake};
}

}  // namespace tripod::cli
