#include "cli/tools.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "cli/jobs.hpp"
#include "host/describe.hpp"
#include "host/inspect.hpp"
#include "host/values.hpp"
#include "suite/golden/results.hpp"

namespace tripod::cli {
namespace {

using host::Json;
using mcp::Call;

/// The time-out is for each render. Several cases run at once, and each may take several renders.
constexpr double timeouts_between_cases = 8;
/// The option `scene`, which gives way to the file's argument of that name.
constexpr std::string_view inner_scene = "gltf-scene";

double timeout_of(const Arguments& arguments) { return *host::resolve_settings({.flags = arguments.flags}).timeout; }

Json describe(const Arguments& arguments, Call& call) {
  return host::describe_file(arguments.request(), call.session.resources());
}

Json probe(const Arguments& arguments, Call& call) { return probe_pixel(arguments, call.session); }

Json list_views(const Arguments& arguments, Call& call) {
  return host::list_passes(arguments.request(), call.session.resources());
}

Json check_schedule(const Arguments& arguments, Call& call) {
  return host::json_of(host::check_schedule(arguments.request(), call.session.resources()));
}

Json capture(const Arguments& arguments, Call& call) {
  const bool shown = arguments.find("inline") != "false";
  const auto take = [&](const Capture& taken) {
    if (shown && taken.path.empty()) call.pictures.show(taken.image);
  };
  const Report report = call.session.capture(arguments.scene_request(), {.progress = call.progress, .capture = take});
  if (shown) std::ranges::for_each(report.captures, [&](const Capture& taken) { call.pictures.show_file(taken.path); });
  return host::json_of(report);
}

Json diff(const Arguments& arguments, Call& call) {
  const suite::DiffResult result = compare_paths(arguments);
  for (const suite::FileDiff& file : result.files) call.pictures.show_file(file.heat_map);
  return suite::json_of(result);
}

Json run_suite(const Arguments& arguments, Call& call) {
  if (arguments.find("list") == "true") return list_cases(arguments);
  const double patience = timeouts_between_cases * std::min(timeout_of(arguments), 1e9);
  call.allow(patience);
  const suite::SuiteResult result = run_cases(arguments, call.session, [&, done = 0U](const auto& test) mutable {
    call.allow(patience);
    call.progress(++done, 0);
    for (const suite::ImageResult& image : test.images) call.pictures.show_file(image.heat_map);
  });
  call.device_failed = result.exit_code() == std::to_underlying(ErrorCode::device);
  return suite::json_of(result);
}

struct Offer {
  std::string_view name;
  std::string_view command;
  std::vector<std::string_view> positionals;  ///< The arguments' names for them.
  std::string_view description;
  Json (*run)(const Arguments&, Call&);
  bool writes = false;
  std::vector<OptionInfo> added;           ///< To the command's own options.
  std::vector<std::string_view> withheld;  ///< Of the command's own options, and of the defaults.
};

std::vector<Offer> offers() {
  return {
      {.name = "describe",
       .command = "info",
       .positionals = {"scene"},
       .description = "Describe a scene without rendering it: bounds, counts, materials, images, cameras, animations, "
                      "variants and warnings. Given an image, say how it was captured.",
       .run = describe},
      {.name = "list_views",
       .command = "passes",
       .positionals = {"scene"},
       .description = "List the views that capture's `pass` takes, such as depth, normal and overdraw, with legends.",
       .run = list_views},
      {.name = "capture",
       .command = "capture",
       .positionals = {"scene"},
       .description = "Render a scene. Returns a report (camera, pixel hashes, coverage, counters, warnings), then the "
                      "pictures in the order of its `captures`. With no camera argument the scene is framed "
                      "automatically. No file is written without `output`. A `size` such as 640x360 is quick to read.",
       .run = capture,
       .writes = true,
       .added = {{.name = "inline", .default_value = "true", .help = "Return the pictures with the report."}}},
      {.name = "probe",
       .command = "probe",
       .positionals = {"scene", "pixel"},
       .description = "Explain one pixel: every surface under it, nearest first, with its node, material, triangle and "
                      "shading inputs. Give the same size and camera as the capture that the pixel is from.",
       .run = probe},
      {.name = "diff",
       .command = "diff",
       .positionals = {"a", "b"},
       .description = "Compare two image files, or two folders of them: `passed`, the changed pixels and their "
                      "regions. With `output`, the heat map is written and returned.",
       .run = diff,
       .writes = true},
      {.name = "check_schedule",
       .command = "schedule",
       .positionals = {"scene"},
       .description = "List a frame's render passes in order, and the faults in that order: `violations`, "
                      "`unboundPrevious` and `unreachable` are empty if all is well.",
       .run = check_schedule,
       .withheld = {"dot"}},
      {.name = "run_suite",
       .command = "test",
       .positionals = {"suite"},
       .description = "Run a suite of golden images and assertions: `passed`, and for each case what changed and which "
                      "nodes and materials lie there. With `output`, the heat maps are written and returned.",
       .run = run_suite,
       .writes = true,
       // A suite's goldens belong to the device that it names.
       .withheld = {"device"}},
  };
}

/// The positionals, the command's own options, and its request options, in that order.
std::vector<OptionInfo> parameters_of(const Offer& offer, const Command& command) {
  std::vector<OptionInfo> parameters;
  parameters.reserve(command.positionals.size());
  for (const Positional& positional : command.positionals) {
    parameters.push_back(
        {.name = offer.positionals.at(parameters.size()), .value = positional.value, .help = positional.help});
  }
  parameters.append_range(command.options);
  for (OptionInfo option : request_options_of(command)) {
    if (option.name == "scene") option.name = inner_scene;
    parameters.push_back(option);
  }
  return parameters;
}

Arguments arguments_of(const Options& given, const Offer& offer, const Command& command, Options defaults) {
  Arguments arguments{.positionals = std::vector<std::string>(offer.positionals.size()), .flags = std::move(defaults)};
  for (const auto& [name, value] : given) {
    const auto own = std::ranges::find(command.options, name, &OptionInfo::name);
    if (const auto place = std::ranges::find(offer.positionals, name); place != offer.positionals.end()) {
      arguments.positionals[place - offer.positionals.begin()] = value;
    } else if (own == command.options.end()) {
      arguments.flags.emplace_back(name == inner_scene ? "scene" : name, value);
    } else if (own->value.empty()) {
      const bool on = with_context(name, [&] { return host::parse_switch(value); });
      arguments.own.emplace_back(name, on ? "true" : "false");
    } else {
      arguments.own.emplace_back(name, value);
    }
  }
  return arguments;
}

mcp::Tool tool_of(const Offer& offer, Command command, Options defaults) {
  const auto is_withheld = [&](std::string_view name) { return std::ranges::contains(offer.withheld, name); };
  std::erase_if(command.options, [&](const OptionInfo& option) { return is_withheld(option.name); });
  std::erase_if(defaults, [&](const auto& flag) { return is_withheld(flag.first); });
  command.options.append_range(offer.added);
  return {.name = offer.name,
          .description = offer.description,
          .parameters = parameters_of(offer, command),
          .required = static_cast<std::size_t>(std::ranges::count(command.positionals, true, &Positional::required)),
          .writes = offer.writes,
          .run = [=](const Options& given, Call& call) {
            const Arguments arguments = arguments_of(given, offer, command, defaults);
            call.allow(timeout_of(arguments));
            return offer.run(arguments, call);
          }};
}

}  // namespace

std::vector<mcp::Tool> served_tools(const Options& defaults) {
  const std::vector<Command> commands = all_commands();
  std::vector<mcp::Tool> tools;
  for (const Offer& offer : offers())
    tools.push_back(tool_of(offer, *std::ranges::find(commands, offer.command, &Command::name), defaults));
  return tools;
}

}  // namespace tripod::cli
