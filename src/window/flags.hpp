#pragma once

#include "sim/walker.hpp"
#include "tripod/request.hpp"

// The window changes a view only by editing its request's flags, so the flags always say how to capture it.
namespace tripod::window {

/// The shortest text that reads back to the bit.
std::string exact(double number);

/// Replaces any flag of that name.
void set_flag(Request& request, const std::string& name, std::string value);

/// Stands the camera there, in place of any other placing by the flags.
void set_pose(Request& request, const sim::Walker& walker);

/// For a POSIX shell. It holds the options that decide the pixels, and writes shot.png.
std::string capture_command(const Request& request);

}  // namespace tripod::window
