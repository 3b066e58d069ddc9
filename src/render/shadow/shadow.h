// Virtual shadow maps. A directional light has one map without edges, and a point or spot light one for each face of a
// cube. A map has levels whose texels are powers of two wide, and only the pages that something looks at exist.
#pragma once

#include "render/shade/shade.h"

SHARED_BEGIN

/// A page repeats a border of its neighbours' texels, so that a filter reads one page.
const int page_size = 128;
const int page_border = 6;
const int page_interior = page_size - 2 * page_border;
const uint page_texels = 128 * 128;

const uint cube_faces = 6;

// A page's name is two words. The first is its column and row, 16 bits each, counted from the page that holds the eye.
// The second is its level, above that its map plus one, and in a table above that its slot in the pool.
const uint name_map_shift = 6;
const uint name_slot_shift = 19;

/// Where the search for a name starts, in a table with linear probing.
SHARED_FUNCTION uint first_cell(uvec2 name) { return ((name.x ^ name.y * 0x85ebca6bU) * 0x9e3779b1U) >> 10; }

/// In the air, a texel is at least the distance over this wide, and less than twice that.
const float air_texels = 128.0F;

/// Lookups are counted in this many pairs of words, `lookup_stride` words apart, so that groups seldom queue.
const uint lookup_stripes = 32;
const uint lookup_stride = 4;

/// A directional light's map is measured in metres from the eye. A face of a cube is `page_interior` units across.
struct ShadowLight {
  ConstLongs eye_in_page;  ///< For each level, how far into its page the eye is.
  mat3 axes;               ///< Of a directional light's map; the third points at the light.
  vec3 position;           ///< Relative to the eye.
  float reach;             ///< It lights nothing further away,
  float least_cosine;      ///< nor further from the third axis.
  /// The depth key is (height toward a directional light + key_offset) * key_scale, or key_scale / depth in a cube.
  float key_offset;
  float key_scale;
  float coarseness;    ///< The width of a texel that is wanted, in pixels.
  int first_exponent;  ///< A texel of level 0 is 2 to this power wide.
  int last_level;
  uint directional;
};
CONST_POINTER(ShadowLights, ShadowLight, 8)

/// All that a lookup needs, for one camera.
struct ShadowMaps {
  ShadowLights lights;
  ConstLongs table;
  ConstFloats depths;  ///< The pool of pages.
  Longs lookups;       ///< Answered and absent.
  mat4 from_clip;      ///< The inverse of the camera's to_clip.
  vec2 half_size;
  float pixel_width;  ///< In metres, a pixel is pixel_width + pixel_spread * distance wide.
  float pixel_spread;
  vec3 air_centre;  ///< Distances in the air are measured from here, and count as at least air_nearest.
  float air_nearest;
  float air_furthest;
  float rounding;  ///< How far off, in metres, floats may put a point of the scene.
  uint light_count;
  uint table_mask;
  uint sun;  ///< Among the lights.
  uint padding;
};
CONST_POINTER(ShadowMapsPointer, ShadowMaps, 8)

/// The level floor that --ground adds.
struct GroundPlane {
  vec3 centre;  ///< Under the middle of the scene; relative to the eye.
  float size;   ///< Half the scene's width, depth or height, whichever is most.
};

struct MarkParameters {
  uint64_t shadows;
  Window window;
  Fragments fragments;
  GroundPlane ground;
  Longs marks;  ///< A table of names, then a word that is set if it was too full.
  uint mark_mask;
  uint padding;
};

struct SurveyParameters {
  World world;
  ClusterBoxes boxes;
};

struct InvalidateParameters {
  ClusterBoxes before;
  ClusterBoxes after;
  Views views;  ///< Of the resident pages.
  Uints stale;  ///< A flag for each.
  uint cluster_count;
  uint view_count;
};

/// The side of the map of how much of the sky the ground sees.
const int sky_map_size = 192;

/// Lengths are in GroundPlane::size.
struct SkyMapParameters {
  uint64_t source;  ///< The pages of the scene from above and from below, or the map that is to be smoothed.
  Floats target;
  vec2 half_extent;  ///< Of what the pages show.
};

struct GroundParameters {
  uint64_t shadows;
  Window window;
  Fragments fragments;
  GroundPlane ground;
  Environment environment;
  Lights lights;
  uint64_t sky_map;
  Floats darkness;  ///< For each pixel, in the order of the spans.
  uint light_count;
  uint padding;
};

SHARED_END
