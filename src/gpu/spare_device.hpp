#pragma once

#include "base/blob.hpp"

namespace tripod::gpu {

/// The software device makes machine code one kernel at a time, at first use, and keeps it on disk. This has a second
/// such device make one kernel's, so that another core can be at work on it. It returns at once if that has been done.
void compile_on_spare_device(Bytes spirv);

}  // namespace tripod::gpu
