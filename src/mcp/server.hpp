#pragma once

#include "mcp/tool.hpp"

namespace tripod::mcp {

/// Speaks the Model Context Protocol on standard input and output, until the input has ended and every call has been
/// answered. `root` becomes the working folder, and the process can no longer reach files outside it. `timeout` is
/// the seconds that a call may take unless its tool allows more. The caller must have no other thread.
void serve(std::span<const Tool> tools, const std::filesystem::path& root, double timeout);

}  // namespace tripod::mcp
