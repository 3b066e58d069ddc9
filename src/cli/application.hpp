#pragma once

#include "cli/command.hpp"

namespace tripod::cli {

/// The options that only a window heeds, for a command to declare as its own.
std::vector<OptionInfo> window_options();

/// Adds the arguments to the request, runs it in a window or headless, and prints the report. Returns the exit code.
int view_and_report(Request request, const Arguments& arguments);

}  // namespace tripod::cli
