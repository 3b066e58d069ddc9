// What the splat kernels share. Splats are numbered through all the clouds that are drawn.
#pragma once

#include "render/raster/raster.h"

SHARED_BEGIN

/// Splats are listed by bins of 4 x 4 tiles. An entry is a splat's number, and above it a bit for each tile that the
/// splat touches, and above those the bin.
const int bin_size = 4 * tile_size;
const uint entry_bin_shift = 16;

const uint footprint_longs = 5;

const uint splats_in_view = 0;
const uint splat_entries = 1;
const uint splat_pixels = 2;
const uint splat_counter_count = 3;

/// An instance whose geometry is splats.
struct Cloud {
  ConstLongs harmonics;
  uint instance;
  uint first;  ///< The number of its first splat.
  uint degree;
  uint srgb;
};
CONST_POINTER(Clouds, Cloud, 8)

/// The splats that a window sees.
struct SplatLists {
  Clouds clouds;
  Longs footprints;  ///< By splat; undefined for those out of view.
  Longs entries;     ///< By bin, then front to back, then by number.
  Longs counters;
  uint cloud_count;
  uint entry_count;
  int bins_across;
  uint srgb;  ///< Whether the footprints' colours are sRGB-encoded.
};

struct BinParameters {
  World world;
  Camera camera;
  Window window;
  SplatLists lists;
  Longs order;    ///< A splat's number under its depth.
  Uints boxes;    ///< By splat: the first and last column and row of bins, a byte each.
  Uints offsets;  ///< By place in the order: how many entries the splat has, and then where they go.
  uint count;
  uint captured;  ///< Whether the splats were fitted to photographs, not placed by a script.
  uint by_distance;
  float harmonics_range;
};

/// What PassParameters::splats points to.
struct SplatPass {
  SplatLists lists;
  vec4 background;  ///< Premultiplied and linear.
  uint neutral;     ///< Whether the neutral tone curve follows.
  uint padding;
};
CONST_POINTER(SplatPasses, SplatPass, 8)

SHARED_END
