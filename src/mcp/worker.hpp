#pragma once

#include <sys/types.h>

#include "mcp/lines.hpp"
#include "mcp/tool.hpp"

namespace tripod::mcp {

/// The first byte of each line that a worker sends.
enum class Notice : char {
  allow = 'a',        ///< The seconds that the call may take from now.
  progress = 'p',     ///< An object with `progress` and perhaps `total`.
  result = 'r',       ///< The call's result, ready to be sent on.
  last_result = 'l',  ///< The same, from a worker whose device has failed.
};

/// A child process that holds the session and runs tools, one at a time. A thread cannot be taken out of a shader or a
/// driver, but a process can be killed, and its crash is not the server's.
class Worker {
 public:
  /// This forks, so the caller must have no other thread.
  explicit Worker(std::span<const Tool> tools);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  void start_call(std::size_t tool, const host::Json& arguments) const;
  LineReader& notices() { return notices_; }

  /// Kills it if it still runs, and says how it ended.
  std::string stop();
  /// Waits while an idle worker closes its device, which lets the driver save its cache.
  void dismiss();

 private:
  std::string wait();

  pid_t process_ = 0;
  int socket_ = -1;
  LineReader notices_{-1};
};

/// The JSON text of the result of a call that failed.
std::string failure_result(const Error& error);

}  // namespace tripod::mcp
