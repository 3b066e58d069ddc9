#pragma once

#include "gpu/commands.hpp"

namespace tripod::gpu {

struct Program {
  Blob spirv;
  Pipeline pipeline;
};

/// Has the driver finish these, which are best given largest first. The software device makes machine code at a
/// pipeline's first dispatch, one at a time, and keeps it on disk; so the first time, spare devices share the work.
void make_machine_code(Commands& commands, std::span<const Program* const> programs);

}  // namespace tripod::gpu
