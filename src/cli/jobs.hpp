#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/command.hpp"
#include "tripod/session.hpp"

namespace tripod::suite {
struct CaseResult;
struct DiffResult;
struct SuiteResult;
}  // namespace tripod::suite

// The work of the commands that `serve` offers as tools, without their printing. Each is defined beside its command.
namespace tripod::cli {

nlohmann::ordered_json probe_pixel(const Arguments& arguments, Session& session);
suite::DiffResult compare_paths(const Arguments& arguments);
/// `cases`: the names of those that the arguments select.
nlohmann::ordered_json list_cases(const Arguments& arguments);
/// Also writes the reports that were asked for.
suite::SuiteResult run_cases(const Arguments& arguments, Session& session,
                             std::function<void(const suite::CaseResult&)> on_case);

}  // namespace tripod::cli
