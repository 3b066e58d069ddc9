#pragma once

#include "suite/golden/results.hpp"
#include "suite/golden/suite.hpp"
#include "tripod/session.hpp"

namespace tripod::suite {

struct RunOptions {
  std::vector<std::string> filters;
  Shard shard;
  /// Writes the goldens that are missing or fail their comparison, in each case that renders and meets its assertions.
  bool update = false;
  std::filesystem::path goldens;         ///< In place of the suite's folder.
  std::optional<std::string> tolerance;  ///< In place of every case's.
  std::filesystem::path output;          ///< Gets actual/ and diff/, with a file for each image that fails.
  bool keep_exhibits = false;            ///< For to_html().
  Options flags;                         ///< The operator's request options, such as the device.
  /// Called on the calling thread as each case ends. An exception from here stops the run.
  std::function<void(const CaseResult&)> on_case;
};

/// A case that cannot be run is a result like any other. Throws Error only for bad options, or if there is no device.
SuiteResult run_suite(Session& session, Suite suite, const RunOptions& options);

}  // namespace tripod::suite
