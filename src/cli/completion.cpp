#include "cli/completion.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "host/inspect.hpp"
#include "host/json.hpp"
#include "host/value_form.hpp"
#include "host/values.hpp"
#include "tripod/compare.hpp"

namespace tripod::cli {
namespace {

using host::shell_word;

/// What to offer for a value.
struct Choices {
  std::string words;  ///< Separated by spaces.
  bool files = false;
  bool folders = false;
};

void add_word(std::string& words, std::string_view word) { (words += words.empty() ? "" : " ") += word; }

const std::string& view_names() {
  static const std::string names = [] {
    host::Resources resources;
    const host::Json views = host::list_passes({}, resources);
    std::string words;
    for (const host::Json& view : views["passes"]) add_word(words, view["name"].get<std::string>());
    return words;
  }();
  return names;
}

Choices choices_of(const OptionInfo& option) {
  const host::ValueForm form = host::form_of(option);
  Choices choices{.files = form.file, .folders = form.folder && !form.file};
  for (const std::string_view word : form.words) add_word(choices.words, word);
  if (option.name == "pass") add_word(choices.words, view_names());
  if (option.name == "feature") add_word(choices.words, TRIPOD_FEATURE_WORDS);
  if (option.value.starts_with("PRESET"))
    for (const TolerancePreset& preset : tolerance_presets()) add_word(choices.words, preset.name);
  return choices;
}

Choices choices_of(const Positional& positional) { return choices_of(OptionInfo{.value = positional.value}); }

std::vector<OptionInfo> options_of(const Command& command) {
  std::vector<OptionInfo> options{{.name = "help", .help = "Print the options, with examples."}, json_option};
  options.append_range(command.options);
  options.append_range(request_options_of(command));
  return options;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char c : text) (safe += special.contains(c) ? "\\" : "") += c;
  return safe;
}

std::string bash_choices(const Choices& choices) {
  const char* paths = choices.files ? "default" : choices.folders ? "dirnames" : "";
  return formatted("words='{}' paths={}", choices.words, paths);
}

std::string bash_cases(const Command& command) {
  std::string cases, names;
  for (const OptionInfo& option : options_of(command)) {
    add_word(names, formatted("--{}", option.name));
    if (option.value.empty()) continue;
    const std::string also = option.name == short_option ? formatted("|{}:-o:*", command.name) : "";
    cases += formatted("    {}:--{}:*{}) {} ;;\n", command.name, option.name, also, bash_choices(choices_of(option)));
  }
  cases += formatted("    {}:*:-*) words='{}' ;;\n", command.name, names);
  if (!command.positionals.empty())
    cases += formatted("    {}:*) {} ;;\n", command.name, bash_choices(choices_of(command.positionals.front())));
  return cases;
}

std::string zsh_action(const Choices& choices) {
  const char* paths = choices.files ? "_files" : choices.folders ? "_files -/" : "";
  if (choices.words.empty()) return *paths ? paths : " ";
  if (!*paths) return formatted("({})", choices.words);
  return formatted(R"sh({{_alternative "words\:word\:({})" "files\:file\:{}"}})sh", choices.words, paths);
}

std::string zsh_case(const Command& command) {
  std::string text = formatted("  {}) _arguments", command.name);
  const auto add = [&](const std::string& specification) { text += " \\\n    " + shell_word(specification); };
  for (const OptionInfo& option : options_of(command)) {
    std::string rest = formatted("[{}]", escaped(option.help, R"(\[]:)"));
    if (!option.value.empty()) rest += formatted(":{}:{}", escaped(option.value, ":"), zsh_action(choices_of(option)));
    add(formatted("{}--{}{}{}", option.repeats ? "*" : "", option.name, option.value.empty() ? "" : "=", rest));
    if (option.name == short_option) add("-o+" + rest);
  }
  for (const Positional& positional : command.positionals)
    add(formatted(":{}:{}", positional.name, zsh_action(choices_of(positional))));
  return text + " ;;\n";
}

std::string fish_word(std::string_view text) { return formatted("'{}'", escaped(text, R"(\')")); }

std::string fish_choices(const Choices& choices) {
  const std::string words = choices.folders ? choices.words + " (__fish_complete_directories)" : choices.words;
  return formatted(" {}{}", choices.files ? "-F" : "-f", words.empty() ? "" : " -a " + fish_word(words));
}

std::string fish_lines(const Command& command) {
  const std::string start = formatted("complete -c tripod -n '__tripod_command {}'", command.name);
  std::string text =
      formatted("complete -c tripod -n __fish_use_subcommand -a {} -d {}\n", command.name, fish_word(command.summary));
  if (!command.positionals.empty()) text += start + fish_choices(choices_of(command.positionals.front())) + "\n";
  for (const OptionInfo& option : options_of(command)) {
    text += formatted("{}{} -l {}{} -d {}\n", start, option.name == short_option ? " -s o" : "", option.name,
                      option.value.empty() ? "" : " -r" + fish_choices(choices_of(option)), fish_word(option.help));
  }
  return text;
}

}  // namespace

std::string bash_completion(std::span<const Command> commands) {
  std::string names = "--help --version", cases;
  for (const Command& command : commands) {
    add_word(names, command.name);
    cases += bash_cases(command);
  }
  return formatted(R"sh(_tripod() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD-1]}} words= paths= first=
  # Bash cuts --name=value into three words.
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD-2]}}; fi
  if [[ $before == --pass && $word == *,* ]]; then first=${{word%,*}}, word=${{word##*,}}; fi
  if ((COMP_CWORD == 1)); then words='{}'; else case ${{COMP_WORDS[1]}}:$before:$word in
{}  esac; fi
  mapfile -t COMPREPLY < <(compgen -P "$first" -W "$words" -- "$word")
  if [[ $paths ]]; then compopt -o "$paths"; fi
}}
complete -F _tripod tripod
)sh",
                   names, cases);
}

std::string zsh_completion(std::span<const Command> commands) {
  std::string list, cases;
  for (const Command& command : commands) {
    list += formatted("    {}\n", shell_word(formatted("{}:{}", command.name, command.summary)));
    cases += zsh_case(command);
  }
  return formatted(R"sh(#compdef tripod
_tripod() {{
  local -a subcommands=(
{}  )
  if ((CURRENT == 2)); then _describe command subcommands; return; fi
  shift words; ((CURRENT--))
  case $words[1] in
{}  esac
}}
# The file may be loaded from fpath, or sourced.
if [[ $funcstack[1] == _tripod ]]; then _tripod "$@"; else compdef _tripod tripod; fi
)sh",
                   list, cases);
}

std::string fish_completion(std::span<const Command> commands) {
  std::string text = R"sh(function __tripod_command
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end
complete -c tripod -f
)sh";
  for (const Command& command : commands) text += fish_lines(command);
  return text;
}

}  // namespace tripod::cli
