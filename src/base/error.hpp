#pragma once

#include "base/format.hpp"
#include "tripod/error.hpp"

namespace tripod {

[[noreturn]] void throw_error(ErrorCode code, std::string_view format, std::format_args args);

/// Throws an Error of the given kind.
template <class... Args>
[[noreturn]] void fail(ErrorCode code, std::format_string<Args...> format, Args&&... args) {
  throw_error(code, format.get(), std::make_format_args(args...));
}

/// Throws a bad_input Error.
template <class... Args>
[[noreturn]] void fail(std::format_string<Args...> format, Args&&... args) {
  throw_error(ErrorCode::bad_input, format.get(), std::make_format_args(args...));
}

/// Runs `action`, and puts "where: " before the message of any Error it throws.
template <class Action>
decltype(auto) with_context(std::string_view where, Action&& action) {
  try {
    return action();
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", where, error.what());
  }
}

}  // namespace tripod
