#pragma once

#include "mcp/tool.hpp"

namespace tripod::cli {

/// The commands that `serve` offers, each with its command's options. `defaults` are flags that a call's own arguments
/// override; they must include a time-out.
std::vector<mcp::Tool> served_tools(const Options& defaults);

}  // namespace tripod::cli
