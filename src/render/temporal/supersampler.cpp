#include "render/temporal/supersampler.hpp"

#include "render/passes/targets.hpp"
#include "render/temporal/passes.hpp"
#include "render/temporal/temporal.h"

namespace tripod::render {

void Supersampler::draw(Shot shot, std::uint32_t samples, const glsl::Image& target, const Draw& draw_one) {
  if (samples == 1) return draw_one(shot, target);
  const auto image_in = [&](gpu::Buffer& buffer) {
    commands_.reserve(buffer, bytes_of(target));
    return glsl::Image{buffer.address, target.size, target.format};
  };
  const glsl::Image sample = image_in(sample_), sum = image_in(sum_);
  for (std::uint32_t i = 0; i < samples; ++i) {
    shot.jitter = sample_offset(i, samples);
    draw_one(shot, sample);
    const bool last = i + 1 == samples;
    commands_.label("scene.accumulate");
    kernels_.run(
        {"temporal/accumulate.comp"},
        glsl::AccumulateParameters{sample, sum, last ? target : sum, last ? static_cast<float>(samples) : 1, i == 0},
        std::size_t{1} * target.size.x * target.size.y);
    commands_.barrier();
  }
}

}  // namespace tripod::render
