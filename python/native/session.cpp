#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "bindings.hpp"
#include "host/describe.hpp"
#include "host/json.hpp"
#include "host/probe.hpp"
#include "tripod/batch.hpp"

namespace tripod::python {
namespace {

using Released = nb::call_guard<nb::gil_scoped_release>;

/// Ends a run from another thread, at its next frame or view.
struct Stop {
  std::atomic<bool> requested;

  Observer observer() const {
    return {.progress = [this](std::uint32_t, std::uint32_t) {
      if (requested) fail("the run was stopped");
    }};
  }
};

/// `take` gets each capture's JSON, and its pixels and their metadata unless they went to a file.
std::string capture(Session& session, const Request& request, const Stop& stop, nb::handle take) {
  Observer observer = stop.observer();
  observer.capture = [&](Capture capture) {
    const nb::gil_scoped_acquire acquire;
    take(host::dump(host::json_of(capture)),
         capture.image.data.empty() ? nb::none() : nb::object(to_python(std::move(capture.image))));
  };
  const nb::gil_scoped_release release;
  return host::dump(host::json_of(session.capture(request, observer)));
}

template <class Number>
Array table_of(std::span<const Number> rows) {
  const auto kept = std::make_shared<std::vector<Number>>(std::from_range, rows);
  const ImageShape bytes{sizeof(Number), static_cast<std::uint32_t>(rows.size()), 1};
  return array_of({kept, reinterpret_cast<std::byte*>(kept->data())}, bytes);
}

/// The report's JSON, the arrays by pass, and the bytes of the views' coverage and of their CameraReports.
nb::tuple batch(Session& session, const Request& request, const std::vector<Options>& cameras, const Stop& stop) {
  const Batch made = [&] {
    const nb::gil_scoped_release release;
    return capture_batch(session, request, cameras, stop.observer());
  }();
  host::Json report{{"device", host::json_of(made.device)}, {"warnings", made.warnings}};
  if (made.failure) report["error"] = host::json_of(*made.failure);
  nb::dict passes;
  for (const ImageStack& stack : made.passes)
    passes[text_of(stack.pass)] = array_of(stack.data, stack.shape, {cameras.size()});
  return nb::make_tuple(host::dump(report), passes, table_of<double>(made.coverage),
                        table_of<CameraReport>(made.cameras));
}

std::string probe(Session& session, const Request& request, int x, int y) {
  return host::dump(host::probe(request, session.resources(), {x, y}));
}

std::string info(Session& session, const Request& request) {
  return host::dump(host::describe_file(request, session.resources()));
}

/// Exit handlers run newest first, so this one keeps all that are registered by now from running.
void skip_exit_handlers() {
  const auto leave = [](int status, void*) {
    std::fflush(nullptr);
    std::_Exit(status);
  };
  on_exit(leave, nullptr);
}

}  // namespace

void bind_session(nb::module_& module) {
  module.def("devices", [] { return host::dump(host::describe_devices()); }, Released());
  module.def("skip_exit_handlers", skip_exit_handlers);
  module.def("leak", [](nb::handle object) { object.inc_ref(); });
  nb::class_<Stop>(module, "Stop").def(nb::init()).def("request", [](Stop& stop) { stop.requested = true; });
  nb::class_<Session>(module, "Session", nb::is_weak_referenceable())
      .def(nb::init())
      .def("capture", capture)
      .def("batch", batch)
      .def("probe", probe, Released())
      .def("info", info, Released());
}

}  // namespace tripod::python
