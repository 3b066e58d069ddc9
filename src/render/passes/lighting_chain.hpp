#pragma once

#include <span>

#include "graph/pass.hpp"
#include "render/kernel/source.hpp"

namespace tripod::render {

/// A frame's lighting passes, bound: what the shade kernel takes in.
struct LightingChain {
  KernelSource source;           ///< Its defines and code.
  std::uint64_t parameters = 0;  ///< The address of a glsl::PassParameters.
};

/// One pass, whose `tripod_lighting` calls each of these in turn. They may use the same names.
graph::Pass chain_lighting(std::span<const graph::Pass* const> passes);

}  // namespace tripod::render
