#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/describe.hpp"
#include "host/json.hpp"

namespace tripod::cli {
namespace {

int list_devices(const Arguments& arguments) {
  const host::Json json = host::describe_devices();
  bool any = false;
  for (const host::Json& device : json["devices"]) {
    const auto text = [&](const char* key) { return device.value(key, ""); };
    const bool usable = device["usable"];
    any |= usable;
    if (!arguments.json) {
      print_line(formatted("{}  {:8}  {} ({}){}", device.value("index", 0), text("kind"), text("name"), text("driver"),
                           usable ? "" : ": unusable: " + text("reason")));
    }
  }
  if (arguments.json) print_json(json);
  for (const host::Json& note : json["warnings"]) log_line(note.get<std::string>());
  return any ? 0 : static_cast<int>(ErrorCode::device);
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "List the devices that can render",
          .examples = "  tripod devices",
          .run = list_devices};
}

}  // namespace tripod::cli
