#pragma once

#include <optional>

#include "render/kernel/kernels.hpp"
#include "render/shadow/shadow.h"

namespace tripod::render {

/// What a window of a picture shows.
struct Receivers {
  glsl::Window window;
  glsl::Fragments fragments;
  int samples = 1;
  std::optional<glsl::GroundPlane> ground;
};

/// Asks the device which pages the receivers' lookups will want.
class PageMarker {
 public:
  explicit PageMarker(Kernels& kernels) : kernels_(kernels), commands_(kernels.commands()) {}

  /// Waits, and returns their names in no particular order. `shadows` is the address of maps that need no table yet.
  std::vector<glm::uvec2> mark(std::uint64_t shadows, const Receivers& receivers);

  static KernelSource kernel(int samples, bool ground) {
    return {"shadow/mark.comp", {{"SAMPLES", samples}, {"GROUND", ground}}};
  }

 private:
  Kernels& kernels_;
  gpu::Commands& commands_;
  gpu::Buffer marks_;
  std::uint32_t cells_ = 2048;
};

}  // namespace tripod::render
