#include "mcp/worker.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>

#include "base/current_error.hpp"
#include "base/error.hpp"

namespace tripod::mcp {
namespace {

using host::Json;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds progress_interval(100);

std::string result_of(const Json& report, const Gallery& pictures = {}) {
  std::string text = formatted(R"({{"isError":{},"content":[{})", report.contains("error"),
                               host::dump({{"type", "text"}, {"text", host::dump(report)}}));
  pictures.append_to(text);
  text += "]}";
  return text;
}

void send(int socket, Notice notice, std::string_view text) {
  const char tag = std::to_underlying(notice);
  write_line(socket, {{&tag, 1}, text});
}

/// The protocol asks for progress that only ever grows, and for no flood of it.
auto progress_sender(int socket) {
  return [socket, told = 0U, when = Clock::time_point()](std::uint32_t done, std::uint32_t total) mutable {
    if (done <= told || Clock::now() < when + progress_interval) return;
    told = done;
    when = Clock::now();
    Json progress{{"progress", done}};
    if (total > 0) progress["total"] = total;
    send(socket, Notice::progress, host::dump(progress));
  };
}

void answer(const Tool& tool, const Json& arguments, Session& session, int socket) {
  Call call{.session = session,
            .allow = [socket](double seconds) { send(socket, Notice::allow, formatted("{}", seconds)); },
            .progress = progress_sender(socket)};
  std::string result;
  try {
    result = result_of(tool.run(read_arguments(tool, arguments), call), call.pictures);
  } catch (...) {
    const Error error = current_error();
    call.device_failed = error.code() == ErrorCode::device;
    result = failure_result(error);
  }
  send(socket, call.device_failed ? Notice::last_result : Notice::result, result);
}

void work(std::span<const Tool> tools, int socket) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Whatever a driver prints must stay out of the protocol.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Session session;
  for (LineReader calls(socket); !calls.ended();) {
    calls.fill();
    while (const auto line = calls.next()) {
      const Json call = Json::parse(*line);
      answer(tools[call["tool"].get<std::size_t>()], call["arguments"], session, socket);
    }
  }
}

}  // namespace

std::string failure_result(const Error& error) { return result_of({{"error", host::json_of(error)}}); }

Worker::Worker(std::span<const Tool> tools) {
  std::array ends{-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 || (process_ = fork()) < 0) {
    const std::string cause = std::strerror(errno);
    std::ranges::for_each(ends, close);
    fail(ErrorCode::device, "cannot start the rendering process: {}", cause);
  }
  close(ends[process_ == 0 ? 0 : 1]);
  if (process_ == 0) {
    work(tools, ends[1]);
    std::exit(0);
  }
  socket_ = ends[0];
  notices_ = LineReader(socket_);
}

void Worker::start_call(std::size_t tool, const Json& arguments) const {
  write_line(socket_, {host::dump({{"tool", tool}, {"arguments", arguments}})});
}

std::string Worker::stop() {
  if (process_ == 0) return {};
  kill(process_, SIGKILL);
  return wait();
}

void Worker::dismiss() { wait(); }

std::string Worker::wait() {
  close(socket_);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : formatted("exit code {}", WEXITSTATUS(status));
}

}  // namespace tripod::mcp
