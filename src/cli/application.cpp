#include "cli/application.hpp"

#include <cstdio>

#include "cli/console.hpp"
#include "host/json.hpp"
#include "host/options.hpp"
#include "tripod/painter.hpp"
#include "tripod/view.hpp"

namespace tripod::cli {
namespace {

int parse_and_run(std::vector<char*> words, Request request) {
  std::string name = program_invocation_short_name;
  const Command command{
      .name = name,
      .summary = "Show frames in a window, or capture them without one",
      .examples = "  --frames 60 --headless -o shot.png\n  --strip 0-59 --headless -o frames/{frame}.png",
      .options = window_options(),
      .request_options = {"output", "size", "sheet", "frames", "fixed-step", "strip", "turntable", "spawn", "walk",
                          "eye", "target", "orbit", "fov", "ortho", "Measuring", "Machine"}};
  words.insert(words.begin() + 1, name.data());
  const auto parsed = parse_command_line({&command, 1}, static_cast<int>(words.size()), words.data());
  if (!parsed) return 0;
  return view_and_report(std::move(request), parsed->second);
}

}  // namespace

std::vector<OptionInfo> window_options() {
  std::vector<OptionInfo> infos;
  for (const host::Option& option : host::options()) {
    if (option.info.group == "Window") infos.push_back(option.info);
  }
  return infos;
}

int view_and_report(Request request, const Arguments& arguments) {
  request.flags.append_range(arguments.flags);
  request.flags.append_range(arguments.own);
  Observer observer{.log = log_line};
  if (!arguments.json) {
    observer.print = [](std::string_view line) {
      print_line(line);
      std::fflush(stdout);
    };
  }
  Session session;
  return print_report(view(session, request, observer), arguments.json);
}

}  // namespace tripod::cli

int tripod::run_application(int argc, char** argv, Request request) {
  const std::vector<char*> words(argv, argv + argc);
  std::optional<Error> failure;
  try {
    return cli::parse_and_run(words, std::move(request));
  } catch (const Error& error) {
    failure = error;
  } catch (const std::exception& error) {
    failure.emplace(ErrorCode::bad_input, error.what());
  }
  if (std::ranges::contains(words, std::string_view("--json"))) cli::print_json({{"error", host::json_of(*failure)}});
  return cli::exit_code_of(failure);
}
