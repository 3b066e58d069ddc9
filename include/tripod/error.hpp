#pragma once

#include <stdexcept>
#include <string>

namespace tripod {

/// Why a job failed. The values are the command's exit codes.
enum class ErrorCode {
  check_failed = 1,
  bad_input = 2,  ///< Bad usage, an unreadable or invalid file, an unwritable output.
  device = 3,     ///< No device, a device fault or a time-out.
  empty_view = 4,
};

/// The one way Tripod reports failure. The message says what, where and, if it can, what to do.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace tripod
