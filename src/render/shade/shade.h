#pragma once

#include "render/raster/raster.h"

SHARED_BEGIN

/// Prefiltered radiance at roughness (i / 7)^1.5, then these two. See scene/lighting/environment.hpp for the layout.
const uint irradiance_map = 8;
const uint sheen_map = 9;

struct Environment {
  ConstUints texels;
  uint64_t maps[10];  ///< First texel, and above it the side.
  float scale;
  uint last_pair;  ///< The last texel but one.
};

struct Light {
  vec3 position;  ///< Relative to the eye.
  float inverse_range_squared;
  vec3 direction;  ///< In which it shines.
  float cone_scale;
  vec3 color;
  float cone_offset;
  uint directional;
  uint shadow;  ///< Its place among the lights that cast shadows, plus one; or 0.
};
CONST_POINTER(Lights, Light, 4)

const uint background_transparent = 0;
const uint background_color = 1;
const uint background_environment = 2;

const uint tonemap_neutral = 0;
const uint tonemap_aces = 1;
const uint tonemap_agx = 2;
const uint tonemap_none = 3;

/// How linear light becomes the picture.
struct Finish {
  vec3 color;  ///< Of the background; linear.
  uint background;
  uint tonemap;
  float exposure;
  Uints nan_pixels;
};

struct ShadeParameters {
  World world;
  Camera camera;
  Window window;
  Fragments fragments;
  Environment environment;
  Finish finish;
  ConstLongs brdf_table;
  uint64_t lighting;  ///< The address of the lighting passes' PassParameters.
  Lights lights;
  uint64_t shadows;  ///< The address of ShadowMaps, if any light casts shadows.
  Longs values;      ///< Two per fragment: its premultiplied colour.
  /// What transmissive surfaces see: the rest of the scene at halving sizes. While there are no levels such surfaces
  /// are left out, and once there are, only they are shaded.
  Images backdrop;
  uint backdrop_levels;
  uint light_count;
};

struct ResolveParameters {
  Camera camera;
  Window window;
  Fragments fragments;
  Environment environment;
  Finish finish;
  ConstLongs values;
  ConstFloats darkness;  ///< Of the ground, for each span.
  Image source;
  Image target;
};

struct FinishParameters {
  Finish finish;
  Image source;
  Image target;
};

struct PaintParameters {
  Environment environment;
  Image panorama;
  uint texel_count;
  uint padding;
};

struct HalveParameters {
  Image source;
  Image target;
};

SHARED_END
