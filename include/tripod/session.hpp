#pragma once

#include <functional>
#include <memory>

#include "tripod/report.hpp"
#include "tripod/request.hpp"

namespace tripod {

namespace host {
class Resources;
}

/// A frame that has been stepped, and is yet to be rendered.
struct PendingFrame {
  std::uint32_t index = 0;
  double time = 0;
  CameraReport camera;
  std::vector<std::string> requested;

  /// Captures this frame as well. The name is of letters, digits, `_`, `-` and `.`.
  void request_capture(std::string name) { requested.push_back(std::move(name)); }
};

/// Hears of a run as it goes, on the calling thread. An exception from here stops the run.
struct Observer {
  std::function<void(std::string_view line)> log;
  std::function<void(std::uint32_t done, std::uint32_t total)> progress;
  std::function<void(PendingFrame&)> frame;
  /// Takes each capture as it is ready, in order. The report then lists them without their pixels.
  std::function<void(Capture)> capture;
  /// Takes the capture command that a window was asked to print. Without this it is logged.
  std::function<void(std::string_view line)> print;
};

/// Keeps a device, its pipelines and recent scenes loaded between requests. What a request renders never depends on
/// those before it, and edited files are read again. For one thread at a time.
class Session {
 public:
  Session();
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  /// Renders the request and writes its "output", or without one returns the pixels. Throws Error if it cannot.
  Report capture(const Request& request, const Observer& observer = {});

  /// Renders every frame and reads no picture back: for counters, traces and timings.
  Report run(const Request& request, const Observer& observer = {});

  /// Compares the pictures after 1, 2, 4... frames of one run, up to "max-frames".
  Report converge(const Request& request, const Observer& observer = {});

  /// For Tripod's own fronts.
  host::Resources& resources() { return *resources_; }

 private:
  std::unique_ptr<host::Resources> resources_;
};

}  // namespace tripod
