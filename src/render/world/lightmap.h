// Baked light as shaders see it. scene/lightmap.hpp describes the texels and the corners.
#pragma once

#include "render/kernel/shared.h"

SHARED_BEGIN

const float lightmap_corner_steps = 16.0F;
const float lightmap_tilt_steps = 32.0F;
const uint not_in_bake = ~0U;

struct Lightmap {
  ConstLongs texels;   ///< Two each.
  ConstUints corners;  ///< Three to a triangle.
  ConstUints patches;  ///< For each instance's front and back: its first triangle among the corners, or not_in_bake.
  ConstUints lamps;    ///< For each visible light, in the order of the nodes: its channel, or not_in_bake.
  ivec2 size;
  float scale;
  uint padding;
};

SHARED_END
