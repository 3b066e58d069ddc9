#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "tripod/version.hpp"

namespace tripod::cli {
namespace {

void add_option(CLI::App& app, const OptionInfo& info, Options& into) {
  const std::string name(info.name);
  const std::string spelling = (name == short_option ? "-o,--" : "--") + name;
  const std::string help =
      info.default_value.empty() ? std::string(info.help) : formatted("{} Default: {}.", info.help, info.default_value);
  CLI::Option* option = nullptr;
  if (info.value.empty()) {
    option = app.add_flag_function(
        spelling, [&into, name](std::int64_t count) { into.emplace_back(name, count > 0 ? "true" : "false"); }, help);
  } else {
    const auto keep = [&into, name](const std::string& value) { into.emplace_back(name, value); };
    option = app.add_option_function<std::string>(spelling, keep, help)
                 ->type_name(std::string(info.value))
                 ->trigger_on_parse();
  }
  option->group(std::string(info.group.empty() ? "Options" : info.group));
}

void declare(CLI::App& app, const Command& command, Arguments& arguments) {
  app.footer(formatted("Examples:\n{}", command.examples));
  arguments.positionals.resize(command.positionals.size());
  for (std::size_t i = 0; i < command.positionals.size(); ++i) {
    const Positional& positional = command.positionals[i];
    app.add_option(std::string(positional.name), arguments.positionals[i], std::string(positional.help))
        ->type_name("")
        ->required(positional.required);
  }
  app.add_flag(formatted("--{}", json_option.name), arguments.json, std::string(json_option.help));
  for (const OptionInfo& info : command.options) add_option(app, info, arguments.own);
  for (const OptionInfo& info : request_options_of(command)) add_option(app, info, arguments.flags);
}

}  // namespace

std::vector<OptionInfo> request_options_of(const Command& command) {
  std::vector<OptionInfo> taken;
  for (const OptionInfo& info : request_options()) {
    const auto names_it = [&](std::string_view wanted) { return wanted == info.name || wanted == info.group; };
    if (std::ranges::any_of(command.request_options, names_it)) taken.push_back(info);
  }
  return taken;
}

std::optional<std::string> Arguments::find(std::string_view name) const {
  const auto found = std::ranges::find(own.rbegin(), own.rend(), name, &Options::value_type::first);
  return found == own.rend() ? std::nullopt : std::optional(found->second);
}

Request Arguments::scene_request() const {
  if (positionals.front().empty()) fail("the scene's path is empty");
  return request();
}

std::vector<std::string_view> scene_options_and(std::vector<std::string_view> more) {
  more.append_range(scene_options);
  return more;
}

std::optional<std::pair<const Command*, Arguments>> parse_command_line(std::span<const Command> commands, int argc,
                                                                       char** argv) {
  CLI::App root("Renders a glTF scene to the same pixels every time, with or without a GPU, and explains them.",
                "tripod");
  root.set_version_flag("--version", formatted("tripod {}", version()));
  root.get_formatter()->enable_footer_formatting(false);
  root.require_subcommand(0, 1);
  // Declaring every command's options would take longer than the rest of starting up, so only the named one gets them.
  const bool alone = commands.size() == 1;
  const auto chosen =
      alone ? commands.begin() : std::ranges::find(commands, std::string_view(argc > 1 ? argv[1] : ""), &Command::name);
  Arguments arguments;
  if (alone) {
    declare(*root.name(std::string(chosen->name))->description(std::string(chosen->summary)), *chosen, arguments);
  } else if (chosen != commands.end()) {
    declare(*root.add_subcommand(std::string(chosen->name), std::string(chosen->summary)), *chosen, arguments);
  } else {
    root.footer(
        "Examples:\n"
        "  tripod capture chair.glb -o chair.png\n"
        "  tripod diff golden.png chair.png -o heat.png\n"
        "  tripod capture --help");
    for (const Command& command : commands)
      root.add_subcommand(std::string(command.name), std::string(command.summary));
  }
  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& help) {
    root.exit(help);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    fail("{} (`{} {}--help` says more)", error.what(), root.get_name(),
         alone || chosen == commands.end() ? "" : formatted("{} ", chosen->name));
  }
  if (chosen == commands.end()) fail("no command was given\n{}", root.help());
  return std::pair(&*chosen, std::move(arguments));
}

}  // namespace tripod::cli
