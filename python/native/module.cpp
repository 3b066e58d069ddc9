#include <nanobind/stl/string_view.h>

#include "bindings.hpp"
#include "tripod/error.hpp"
#include "tripod/version.hpp"

namespace tripod::python {
namespace {

void raise_as(ErrorCode code, std::string_view message) {
  const nb::object error = nb::module_::import_("tripod.errors").attr("error_of")(int(code), text_of(message));
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

/// As the command does, this counts what the system refuses as bad input.
void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    raise_as(error.code(), error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    raise_as(ErrorCode::bad_input, error.what());
  }
}

}  // namespace

nb::str text_of(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given.
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

}  // namespace tripod::python

NB_MODULE(_native, module) {
  using namespace tripod::python;
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.def("version", tripod::version);
  bind_images(module);
  bind_requests(module);
  bind_session(module);
}
