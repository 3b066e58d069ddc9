#pragma once

#include <functional>

#include "host/json.hpp"
#include "mcp/gallery.hpp"
#include "tripod/session.hpp"

namespace tripod::mcp {

/// What a tool works with during one call.
struct Call {
  Session& session;  ///< Kept from call to call.
  /// Restarts the time-out, with this many seconds.
  std::function<void(double seconds)> allow;
  /// A total of 0 is unknown.
  std::function<void(std::uint32_t done, std::uint32_t total)> progress;
  Gallery pictures;
  bool device_failed = false;  ///< For a tool that reports such a failure without throwing it.
};

struct Tool {
  std::string_view name;
  std::string_view description;
  std::vector<OptionInfo> parameters;
  std::size_t required = 0;  ///< How many of the first parameters must be given.
  bool writes = false;
  /// Gets each value as it would be typed on a command line, and returns the report. The call has failed if this
  /// throws, or if the report has an `error`.
  std::function<host::Json(const Options& arguments, Call&)> run;
};

/// The tool's entry in `tools/list`.
host::Json json_of(const Tool& tool);

/// Takes a string, number, boolean or list for any parameter, and null for none. Throws if a name is unknown, or if a
/// required one is missing.
Options read_arguments(const Tool& tool, const host::Json& arguments);

}  // namespace tripod::mcp
