#pragma once

#include "graph/schedule.hpp"
#include "script/state.hpp"

namespace tripod::script {

/// Pushes the result of renderer.passSchedule().
int push_schedule_table(State& state, const graph::Frame& declared, const graph::Selection& selection);

}  // namespace tripod::script
