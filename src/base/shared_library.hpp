#pragma once

#include <dlfcn.h>

#include <string_view>

#include "base/error.hpp"

namespace tripod {

/// A library that is opened only when a job needs it, and stays open until the process ends.
class SharedLibrary {
 public:
  /// `role` names it in the error, as "the ray tracer".
  SharedLibrary(const char* file, std::string_view role) : handle_(dlopen(file, RTLD_LAZY | RTLD_LOCAL)) {
    if (!handle_) fail(ErrorCode::device, "cannot load {}, {}", role, file);
  }

  void* function(const char* name) const { return dlsym(handle_, name); }

 private:
  void* handle_;
};

}  // namespace tripod
