#pragma once

#include <functional>
#include <memory>

#include "tripod/report.hpp"
#include "tripod/request.hpp"

namespace tripod {

namespace host {
class Resources;
}

/// Hears of a run as it goes, on the calling thread. An exception from here stops the run.
struct Observer {
  std::function<void(std::string_view line)> log;
  std::function<void(std::uint32_t done, std::uint32_t total)> progress;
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

  /// For Tripod's own fronts.
  host::Resources& resources() { return *resources_; }

 private:
  std::unique_ptr<host::Resources> resources_;
};

}  // namespace tripod
