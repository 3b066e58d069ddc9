
#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/inspect.hpp"
#include "host/json.hpp"

namespace tripod::cli {
namespace {

void print_views(const host::Json& json) {
  for (const host::Json& view : json["passes"]) {
    const auto text = [&](const char* key) { return view[key].get<std::string>(); };
    print_line(formatted("{:27} {}", text("name"), text("description")));
    if (!text("legend").empty()) print_line(formatted("{:27}   {}", "", text("legend")));
  }
}

}  // namespace

Command passes_command() {
  return {.name = "passes",
          .summary = "List the views that --pass takes, with their legends",
          .examples = "  tripod passes\n  tripod passes --feature slope.lua",
          .positionals = {{"SCENE", "A scene script may add views of its own.", false}},
          .request_options = {"Scene", "timeout"},
          .run = [](const Arguments& arguments) {
            host::Resources resources;
            (arguments.json ? print_json : print_views)(host::list_passes(arguments.request(), resources));
            return 0;
          }};
}

}  // namespace tripod::cli
