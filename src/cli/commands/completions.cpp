#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/completion.hpp"
#include "cli/console.hpp"
#include "host/json.hpp"
#include "host/values.hpp"

namespace tripod::cli {
namespace {

int print_completions(const Arguments& arguments) {
  constexpr std::array writers{bash_completion, zsh_completion, fish_completion};
  const std::string& shell = arguments.positionals.front();
  const std::size_t choice =
      with_context("shell " + shell, [&] { return host::parse_choice(shell, {"bash", "zsh", "fish"}); });
  const std::string script = writers.at(choice)(all_commands());
  arguments.json ? print_json({{"script", script}}) : print_line(trimmed(script));
  return 0;
}

}  // namespace

Command completions_command() {
  return {.name = "completions",
          .summary = "Print a script that completes commands and options in a shell",
          .examples =
              "  source <(tripod completions bash)\n"
              "  tripod completions fish > ~/.config/fish/completions/tripod.fish",
          .positionals = {{.name = "SHELL", .help = "bash, zsh or fish.", .value = "bash|zsh|fish"}},
          .run = print_completions};
}

}  // namespace tripod::cli
