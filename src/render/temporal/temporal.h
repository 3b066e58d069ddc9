#pragma once

#include "render/raster/raster.h"

SHARED_BEGIN

/// The logarithm of the depth of nothing, and of the sky.
const float no_depth = 64.0F;

/// A guide's pixel: its motion in pixels, then the logarithms of its depth in this frame and in the last.
struct GuideParameters {
  World world;
  Camera camera;
  Window window;
  Fragments fragments;
  Image guide;
  mat4 from_clip;
  vec3 eye_step;  ///< This frame's eye minus the last one's.
  vec3 previous_forward;
};

/// The rows that one thread resolves, so that it loads each neighbourhood's rows once.
const int resolved_rows = 8;

/// A state's pixel: the nearest and furthest depth around it, the nearest in its history, and that history's frames.
struct AntialiasParameters {
  Image color;
  Image guide;
  Image history;
  Image state;
  Image light;
  Image next_history;
  Image next_state;
  Longs rejected;
  uint has_history;
  uint scene_moves;
  float history_frames;
};

// The histogram of luminance covers 2^-32 to 2^32.
const uint luminance_bins = 256;
const float bins_per_stop = 4.0F;
const float darkest_stop = -32.0F;

struct MeterParameters {
  Image color;
  Uints bins;
  ivec2 grid;  ///< How many pixels are looked at, each way.
};

struct AccumulateParameters {
  Image source;
  Image sum;
  Image target;
  float divisor;
  uint first;
};

SHARED_END
