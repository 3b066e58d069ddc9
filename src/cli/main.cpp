#include <csignal>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/json.hpp"

namespace tripod::cli {
namespace {

int run(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  const auto parsed = parse_command_line(commands, argc, argv);
  return parsed ? parsed->first->run(parsed->second) : 0;
}

int report_failure(const Error& error, std::span<char*> words) {
  if (std::ranges::contains(words, std::string_view("--json"))) print_json({{"error", host::json_of(error)}});
  log_line(std::string("error: ") + error.what());
  return static_cast<int>(error.code());
}

}  // namespace
}  // namespace tripod::cli

int main(int argc, char** argv) {
  using namespace tripod;
  // A file-size limit then fails the write, as a full disk does, instead of killing the process.
  std::signal(SIGXFSZ, SIG_IGN);
  int code = 0;
  try {
    code = cli::run(argc, argv);
  } catch (const Error& error) {
    code = cli::report_failure(error, std::span(argv, argc));
  } catch (const std::bad_alloc&) {
    code = cli::report_failure({ErrorCode::bad_input, "out of memory"}, std::span(argv, argc));
  } catch (const std::exception& error) {
    code = cli::report_failure({ErrorCode::bad_input, error.what()}, std::span(argv, argc));
  }
  // After a time-out the software driver may still be running a shader, and its exit handlers would wait for that.
  if (code == static_cast<int>(ErrorCode::device)) {
    std::fflush(nullptr);
    std::_Exit(code);
  }
  return code;
}
