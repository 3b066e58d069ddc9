#pragma once

#include "render/shade/shade.h"

SHARED_BEGIN

const uint max_outputs = 4;

// In the order of graph::Blend.
const uint blend_replace = 0;
const uint blend_alpha = 1;
const uint blend_add = 2;
const uint blend_multiply = 3;

/// A shader's `frame`.
struct FrameInfo {
  mat4 view_projection;
  mat4 inverse_view_projection;
  mat4 previous_view_projection;
  mat3 rays;
  mat3 origins;
  vec3 eye;
  vec3 previous_eye;
  vec3 forward;
  vec3 sun_direction;
  vec3 sun_color;
  uint index;
  vec2 size;
  vec2 depth_range;
  vec2 jitter;
  float time;
  float step;
  float exposure;
};

struct PassParameters {
  World world;
  Camera camera;
  Window window;
  Fragments fragments;
  FrameInfo frame;
  Environment environment;
  ConstLongs brdf_table;
  Images slots;
  ConstFloats values;  ///< The pass's parameters, end to end.
  uint64_t tracing;    ///< The address of a Tracing.
  Longs counters;
  uint64_t shadows;  ///< The address of ShadowMaps, for a program that looks any up.
  Uints overlaps;    ///< Per node.
  uint64_t splats;   ///< A SplatPass.
  Image scene_depth;
  Image outputs[max_outputs];
  vec4 clear[max_outputs];
  uint fresh_outputs;  ///< A bit for each output that holds nothing yet, and counts as its clear value.
  uint padding;
};

struct ProbeParameters {
  World world;
  Camera camera;
  Window window;
  Fragments fragments;
  Uints records;  ///< The number of fragments, then up to `capacity` records.
  ivec2 pixel;    ///< In the window.
  uint capacity;
  uint record_words;
};

/// Copies the first `channels` of an image into a tightly packed array.
struct ExportParameters {
  Image source;
  Uints target;
  uint channels;
  uint integer;
};

SHARED_END
