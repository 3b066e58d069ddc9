#pragma once

#include "base/blob.hpp"

namespace tripod::gpu {

/// The software device makes machine code one kernel at a time, at first use, and keeps it on disk. This has a second
/// such device make these kernels', so that another core can work on them. It returns at once if that has been done.
void compile_on_spare_device(std::span<const Blob> spirv);

}  // namespace tripod::gpu
