
#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "gpu/adapter.hpp"
#include "host/json.hpp"

namespace tripod::cli {
namespace {

int list_devices(const Arguments& arguments) {
  const gpu::Survey survey = gpu::survey_adapters();
  host::Json devices = host::Json::array();
  for (const gpu::Adapter& adapter : survey.adapters) {
    if (!arguments.json) {
      print_line(formatted("{}  {:8}  {} ({}){}", devices.size(), adapter.kind(), adapter.name, adapter.driver,
                           adapter.unusable.empty() ? "" : ": unusable: " + adapter.unusable));
    }
    devices.push_back({{"index", devices.size()},
                       {"name", adapter.name},
                       {"kind", adapter.kind()},
                       {"driver", adapter.driver},
                       {"usable", adapter.unusable.empty()},
                       {"reason", adapter.unusable}});
  }
  if (arguments.json) print_json({{"devices", devices}, {"warnings", survey.notes}});
  for (const std::string& note : survey.notes) log_line(note);
  const bool any =
      std::ranges::any_of(survey.adapters, [](const gpu::Adapter& adapter) { return adapter.unusable.empty(); });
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
