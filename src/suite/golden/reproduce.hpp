#pragma once

#include "suite/golden/run.hpp"

// Command lines for a POSIX shell, in the folder that the suite was run from.
namespace tripod::suite {

std::string test_command(const Suite& suite, const Case& test, const RunOptions& run);
/// Renders the case's first pass, and those that are kept in the same form.
std::string capture_command(const Suite& suite, const Case& test, const RunOptions& run);

}  // namespace tripod::suite
