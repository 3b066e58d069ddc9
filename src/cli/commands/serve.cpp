#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/tools.hpp"
#include "host/settings.hpp"
#include "mcp/server.hpp"

namespace tripod::cli {
namespace {

constexpr const char* default_timeout = "60";

int serve(const Arguments& arguments) {
  Options defaults = arguments.own;
  std::erase_if(defaults, [](const auto& option) { return option.first == "root"; });
  const double timeout =
      *host::resolve_settings({.options = {{"timeout", default_timeout}}, .flags = defaults}).timeout;
  defaults.emplace_back("timeout", formatted("{}", timeout));
  mcp::serve(served_tools(defaults), arguments.find("root").value_or("."), timeout);
  return 0;
}

/// They are the command's own, because they are for each call and not for the server's whole run.
std::vector<OptionInfo> serve_options() {
  std::vector<OptionInfo> options{
      {.name = "root", .value = "FOLDER", .help = "Read and write only under this folder (default: the working one)."}};
  for (OptionInfo option : request_options_of({.request_options = {"device", "workers", "timeout", "validate"}})) {
    option.group = "Defaults for each call";
    if (option.name == "timeout") option.default_value = default_timeout;
    options.push_back(option);
  }
  return options;
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Offer Tripod to a coding agent, as an MCP server on standard input and output",
          .examples =
              "  tripod serve --root ~/game --device software\n"
              "  claude mcp add tripod -- tripod serve",
          .options = serve_options(),
          .run = serve};
}

}  // namespace tripod::cli
