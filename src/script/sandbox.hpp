#pragma once

#include "script/state.hpp"

namespace tripod::script {

/// Removes or replaces whatever in Lua's standard library could reach outside, escape a limit or vary between runs.
void install_sandbox(State& state);

}  // namespace tripod::script
