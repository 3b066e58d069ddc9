#include "cli/application.hpp"

#include <cstdio>

#include "cli/console.hpp"
#include "host/options.hpp"
#include "tripod/painter.hpp"
#include "tripod/view.hpp"

namespace tripod::cli {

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
  cli::Command command{
      .name = program_invocation_short_name,
      .summary = "Show frames in a window, or capture them without one",
      .examples = "  --frames 60 --headless -o shot.png\n  --strip 0-59 --headless -o frames/{frame}.png",
      .options = cli::window_options(),
      .request_options = {"output", "size", "sheet", "frames", "fixed-step", "strip", "turntable", "spawn", "walk",
                          "eye", "target", "orbit", "fov", "ortho", "Measuring", "Machine"},
      .run = [&](const cli::Arguments& arguments) { return cli::view_and_report(std::move(request), arguments); }};
  if (!request.scene.empty())
    command.request_options.append_range(std::array{"pass", "animation", "camera", "Scene", "Look"});
  return cli::run_program({&command, 1}, argc, argv);
}
