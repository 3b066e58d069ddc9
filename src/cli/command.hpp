#pragma once

#include <functional>
#include <optional>

#include "tripod/request.hpp"

namespace tripod::cli {

/// What was typed after a command's name.
struct Arguments {
  std::vector<std::string> positionals;  ///< One for each that the command declares; empty if left out.
  Options own;                           ///< The command's own options.
  Options flags;                         ///< Request options.
  bool json = false;

  std::optional<std::string> find(std::string_view name) const;
  /// With the first positional as the scene.
  Request request() const { return {.scene = positionals.front(), .flags = flags}; }
  /// The same, for a command that must have a scene.
  Request scene_request() const;
};

struct Positional {
  std::string_view name;
  std::string_view help;
  bool required = true;
  std::string_view value = "PATH";  ///< Its form, as an option would declare it.
};

inline constexpr Positional scene_positional{"SCENE", "A .gltf, .glb, .ply or .lua file."};

/// Every command takes this.
inline constexpr OptionInfo json_option{.name = "json", .help = "Print one JSON object on standard output."};
/// The one option that has a letter, -o.
inline constexpr std::string_view short_option = "output";

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
  std::vector<Positional> positionals;
  std::vector<OptionInfo> options;
  /// The request options that it takes, by group or by name.
  std::vector<std::string_view> request_options;
  /// Prints its result and returns the exit code, or throws an Error.
  std::function<int(const Arguments&)> run;
};

std::vector<OptionInfo> request_options_of(const Command& command);

/// The groups of request options that describe a render, without those of its output.
inline const std::vector<std::string_view> scene_options = {"size", "Time", "Camera", "Scene", "Look", "Machine"};
std::vector<std::string_view> scene_options_and(std::vector<std::string_view> more);

/// NAME_command() of each file commands/NAME.cpp.
std::vector<Command> all_commands();

/// A whole `main`: runs the command that the words name, prints any error, and returns the exit code.
int run_program(std::span<const Command> commands, int argc, char** argv);

/// Returns the command to run, or nothing if help or the version was asked for and has been printed.
/// A program with only one command is that command, and takes no name for it.
std::optional<std::pair<const Command*, Arguments>> parse_command_line(std::span<const Command> commands, int argc,
                                                                       char** argv);

}  // namespace tripod::cli
