// What the rasteriser's kernels share, and the list of fragments that they leave for shading.
#pragma once

#include "render/world/world.h"

SHARED_BEGIN

/// Corners are snapped to this fraction of a pixel.
const int subpixels = 256;
const int tile_size = 8;
/// Pixels are visited tile by tile within square blocks of this size, which keeps what they read in the caches.
const int block_size = 64;
const int max_window_size = 4096;
/// Triangles are clipped this many pixels from the window's centre, so that the edge functions fit their integers.
const float guard_band = 8000.0F;

/// Fragments whose depth keys differ by more than this share are in different planes, even seen edge on.
const float front_tolerance = 0.01F;

// Each tile has a linked list of triangles of each kind, then a flag.
const uint list_cutout = 1;   ///< Added if the triangle's alpha is tested.
const uint list_layered = 2;  ///< Added if all its visible fragments are kept, not just the nearest.
const uint tile_has_small = 4;
const uint tile_words = 5;

const uint counter_clusters = 0;
const uint counter_triangles = 1;
const uint counter_clipped = 2;
const uint counter_records = 3;
const uint counter_rows = 4;
const uint counter_links = 5;
const uint counter_fragments = 6;
const uint counter_covered_pixels = 7;
const uint counter_fragment_slots = 8;
const uint raster_counter_count = 9;

/// Set on a visible cluster that lies wholly within the window and between the near and far planes.
const uint cluster_unclipped = 1U << 31;

/// A snapped triangle: three corners, then depth plane, depth range and id.
const uint record_longs = 6;

// A fragment's place: its pixel in the window, the samples it covers, and whether it is a layer.
const uint place_y_shift = 12;
const uint place_samples_shift = 24;
const uint place_layer = 1U << 28;

/// The part of the picture that is rasterised at once.
struct Window {
  ivec2 origin;
  ivec2 size;
};

/// What each pixel of a window sees. A pixel's fragments are consecutive: its layers front to back, then its solid
/// surfaces, which share the samples between them. A fragment that covers no sample is to be ignored.
struct Fragments {
  Longs spans;     ///< Per pixel: first fragment and count.
  Uints occupied;  ///< Per tile, in the spans' order. Where it is 0, all the tile's spans are.
  Longs keys;      ///< Depth key above the complement of the triangle's id, so that the greatest key wins.
  Uints places;
  uint count;  ///< Of slots, some of which hold no fragment.
  uint capacity;
};

/// One of many small square pictures that are rasterised at once, for their depth alone. See Camera.
struct View {
  mat4 to_clip;
  vec3 eye;
  vec3 eye_low;
  float reach;  ///< Clusters whose w is all greater are left out.
  uint slot;    ///< Which picture of RasterParameters::depths it is.
};
CONST_POINTER(Views, View, 16)
POINTER(Floats, float, 4)

/// A thread tests a cluster against this many views.
const uint views_at_once = 16;
/// What a view holds where it sees nothing.
const float nothing_seen = -1e20F;

/// Around a cluster, on the world's axes.
struct ClusterBox {
  uint64_t version;  ///< A hash of its pose; 0 if views leave it out.
  vec3 origin;       ///< Its instance's.
  vec3 origin_low;
  vec3 centre;  ///< From the origin.
  vec3 extent;
};
POINTER(ClusterBoxes, ClusterBox, 8)

/// A counter goes on counting when its list is full; the host then grows the list and starts again.
struct RasterParameters {
  World world;
  Camera camera;
  Window window;
  Fragments fragments;
  Uints counters;
  Longs visible_clusters;  ///< A cluster, and its view.
  Longs clipped;           ///< The id of a triangle that crosses a clipping plane, and its view.
  Longs records;
  Longs rows;   ///< A record, with one row of tiles that it touches, its list and its view.
  Longs links;  ///< A record, and the next link plus one.
  Uints tiles;
  Longs small_keys;  ///< Per sample, tile by tile. All zero between uses.
  /// With views, each is a window of its own.
  Views views;
  ClusterBoxes boxes;
  Floats depths;
  uint view_count;
  uint visible_capacity;
  uint clipped_capacity;
  uint record_capacity;
  uint row_capacity;
  uint link_capacity;
  uint last_small_key;
  uint last_tile_word;
  // Instance flags: an instance that has one of them is drawn so.
  uint solid;
  uint layered;
  uint cutout;
  uint two_sided;
  ivec2 tile_counts;
};

SHARED_END
