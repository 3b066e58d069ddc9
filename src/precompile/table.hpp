#pragma once

#include <cstddef>

namespace tripod {

/// For Cache::build_in(): the kernels that most scenes need, so that a first run on a new machine need not compile
/// them.
const std::byte* precompiled_table();

}  // namespace tripod
