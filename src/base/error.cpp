#include "base/error.hpp"

void tripod::throw_error(ErrorCode code, std::string_view format, std::format_args args) {
  throw Error(code, format_text(format, args));
}
