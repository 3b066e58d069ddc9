#include "render/temporal/passes.hpp"

#include <bit>

#include "base/format.hpp"

namespace tripod::render {
namespace {

using graph::Phase;

graph::Pass& add_pass(graph::Frame& frame, std::string_view name, Phase phase, double order) {
  return frame.queue.emplace_back(
      graph::Pass{.name = std::string(name), .kind = graph::Kind::builtin, .phase = phase, .order = order});
}

std::string add_target(graph::Frame& frame, const std::string& name, graph::Format format, bool persistent) {
  frame.targets[name] = {.guid = name, .name = name, .format = format, .persistent = persistent};
  return name;
}

void declare_antialiasing(graph::Frame& frame, std::uint32_t index) {
  // Two of each swap roles, which saves copying the history before it is overwritten.
  const auto kept = [&](std::string_view name, std::uint32_t frame_index) {
    return add_target(frame, formatted("@taa.{}{}", name, frame_index % 2), graph::Format::rgba16f, true);
  };
  const std::string guide = add_target(frame, "@taa.guide", graph::Format::rgba16f, false);
  add_pass(frame, temporal::guide, Phase::transparent, 1).outputs = {guide};
  graph::Pass& resolve = add_pass(frame, temporal::antialias, Phase::finish, -1);
  resolve.inputs = {{"color", std::string(graph::resource::color)},
                    {"guide", guide},
                    {"history", kept("history", index + 1)},
                    {"state", kept("state", index + 1)}};
  resolve.outputs = {add_target(frame, "@taa.light", graph::Format::rgba32f, false), kept("history", index),
                     kept("state", index)};
}

}  // namespace

void declare_temporal_passes(graph::Frame& frame, const TemporalEffects& effects, std::uint32_t index) {
  if (effects.antialiasing) declare_antialiasing(frame, index);
  if (effects.exposure)
    add_pass(frame, temporal::meter, Phase::after_antialiasing, -1).inputs = {
        {"color", std::string(graph::resource::color)}};
}

/// The first two dimensions of Sobol's sequence, starting from the middle of the pixel.
glm::dvec2 sample_offset(std::uint32_t index, std::uint32_t count) {
  constexpr std::uint32_t half = 1U << 31;
  glm::uvec2 point(half);
  for (glm::uvec2 direction(half); index != 0; index >>= 1) {
    if ((index & 1) != 0) point ^= direction;
    direction = {direction.x >> 1, direction.y ^ direction.y >> 1};
  }
  return glm::dvec2(point) / (2.0 * half) + (0.5 / std::bit_ceil(count) - 0.5);
}

}  // namespace tripod::render
