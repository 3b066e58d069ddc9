#pragma once

#include <string>

#include "base/blob.hpp"

namespace tripod::gpu {

enum class ShaderStage { vertex, fragment, compute };

/// The SPIR-V of a self-contained shader, through the disk cache. Needs no device.
/// An error carries the compiler's messages, at the places that the source's #line directives name.
Blob compile_glsl(const std::string& source, ShaderStage stage = ShaderStage::compute);

}  // namespace tripod::gpu
