#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/walker.hpp"

namespace tripod::sim {

/// A walk that was typed or recorded.
struct Walk {
  std::optional<Walker> spawn;
  std::vector<Leg> legs;
};

/// X,Y,Z[,YAW[,PITCH]].
Walker parse_spawn(std::string_view text);

/// Legs of `seconds:forward:strafe:yawRate:pitchRate`, joined by `;` or line ends; what is left out or empty is 0.
/// `#` begins a comment, `spawn X,Y,Z,YAW` may come before the legs, and a recording opens with its version.
Walk parse_walk(std::string_view text);

/// Such text is never taken for a file, so what a command means does not depend on the folder it is run in.
bool is_plain_legs(std::string_view text);

/// The value of --walk: legs, or the path of a file of them.
Walk load_walk(const std::string& legs_or_path);

/// A recording, which parse_walk reads back to the bit.
std::string format_recording(const Walk& walk);

}  // namespace tripod::sim
