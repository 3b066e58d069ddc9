#pragma once

#include <glm/vec2.hpp>

#include "graph/pass.hpp"

namespace tripod::render {

/// The names of the built-in passes that carry state from frame to frame.
namespace temporal {
inline constexpr std::string_view guide = "taa.motion";
inline constexpr std::string_view antialias = "taa.resolve";
inline constexpr std::string_view meter = "exposure.meter";
}  // namespace temporal

/// How many frames a still pixel averages, and after how many the jitter repeats.
inline constexpr std::uint32_t history_frames = 16;

struct TemporalEffects {
  bool antialiasing = false;
  bool exposure = false;

  bool any() const { return antialiasing || exposure; }
};

/// Adds the effects' passes to frame `index`. Antialiasing ends the finish phase; the meter runs just before the tone
/// curve.
void declare_temporal_passes(graph::Frame& frame, const TemporalEffects& effects, std::uint32_t index);

/// Where sample `index` of `count` lies, from the pixel's centre. Each power of two of them is evenly spread.
glm::dvec2 sample_offset(std::uint32_t index, std::uint32_t count);

}  // namespace tripod::render
