#pragma once

#include "cli/command.hpp"

// Scripts that teach a shell the commands, their options, and the words and files that those take.
namespace tripod::cli {

std::string bash_completion(std::span<const Command> commands);
std::string zsh_completion(std::span<const Command> commands);
std::string fish_completion(std::span<const Command> commands);

}  // namespace tripod::cli
