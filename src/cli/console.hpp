#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tripod/session.hpp"

// Results go to standard output, and everything else to standard error.
namespace tripod::cli {

void print_line(std::string_view line);
void log_line(std::string_view line);
void print_json(const nlohmann::ordered_json& json);
/// As indented `key: value` lines.
void print_outline(const nlohmann::ordered_json& json);

/// Logs, and on a terminal shows a progress bar that counts in `unit`s.
Observer console_observer(std::string_view unit = "frame");

/// Logs the failure, if there is one.
int exit_code_of(const std::optional<Error>& failure);

/// Prints the report as JSON, or else the paths that it wrote and any timings. Returns the exit code.
int print_report(const Report& report, bool json);

}  // namespace tripod::cli
