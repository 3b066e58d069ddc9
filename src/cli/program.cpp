#include <csignal>

#include "base/current_error.hpp"
#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/watchdog.hpp"
#include "host/json.hpp"
#include "host/settings.hpp"

namespace tripod::cli {
namespace {

int report_failure(const Error& error, std::span<char*> words) {
  if (std::ranges::contains(words, std::string_view("--json"))) print_json({{"error", host::json_of(error)}});
  return exit_code_of(error);
}

/// After a time-out the software driver may still be running a shader, and its exit handlers would wait for that.
[[noreturn]] void leave_at_once(int code) {
  std::fflush(nullptr);
  std::_Exit(code);
}

/// The library notices a time-out between steps, and says where. This ends a run that is stuck inside one.
std::jthread enforce_timeout(const Command& command, const Arguments& arguments, std::span<char*> words) {
  constexpr double grace = 0.5;
  const bool is_one_request = command.positionals.empty() ? !command.request_options.empty()
                                                          : command.positionals.front().name == scene_positional.name;
  const std::optional<double> timeout =
      is_one_request ? host::resolve_settings({.flags = arguments.flags}).timeout : std::nullopt;
  if (!timeout) return {};
  return start_watchdog(*timeout + grace, [=] {
    leave_at_once(report_failure({ErrorCode::device, formatted("timed out after {} s", *timeout)}, words));
  });
}

int run(std::span<const Command> commands, int argc, char** argv) {
  const auto parsed = parse_command_line(commands, argc, argv);
  if (!parsed) return 0;
  const auto& [command, arguments] = *parsed;
  const std::jthread watchdog = enforce_timeout(*command, arguments, std::span(argv, argc));
  return command->run(arguments);
}

}  // namespace

int run_program(std::span<const Command> commands, int argc, char** argv) {
  // A file-size limit then fails the write, as a full disk does, instead of killing the process.
  std::signal(SIGXFSZ, SIG_IGN);
  int code = 0;
  try {
    code = run(commands, argc, argv);
  } catch (const std::exception&) {
    code = report_failure(current_error(), std::span(argv, argc));
  }
  if (code == static_cast<int>(ErrorCode::device)) leave_at_once(code);
  return code;
}

}  // namespace tripod::cli
