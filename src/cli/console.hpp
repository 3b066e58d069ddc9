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

/// Logs, and on a terminal shows a progress bar.
Observer console_observer();

/// Prints the report as JSON, or else the paths that it wrote. Returns the exit code.
int print_report(const Report& report, bool json);

}  // namespace tripod::cli
