#pragma once

#include "tripod/error.hpp"

namespace tripod {

/// The exception that is being handled, as a front reports it. Call it from a catch block.
inline Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorCode::bad_input, "out of memory"};
  } catch (const std::exception& error) {
    return {ErrorCode::bad_input, error.what()};
  }
}

}  // namespace tripod
