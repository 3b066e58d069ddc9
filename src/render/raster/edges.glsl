// Coverage and depth of a snapped triangle: fixed-point edge functions with a top-left rule (Pineda 1988), so that
// triangles which share an edge cover each sample on it exactly once.
#include "render/raster/samples.glsl"

PARAMETERS(RasterParameters)

#include "render/raster/allocate.glsl"

// VIEWS is defined for a rasterisation of many views. Their tiles lie one view after another.
#ifdef VIEWS
uint view_index;
#define VIEW P.views.at[view_index]
#define SELECT_VIEW(index) view_index = index
#else
const uint view_index = 0;
#define SELECT_VIEW(index)
#endif

/// In the list of rows, the view lies above the row and its list.
const uint row_view_shift = 16;

/// Corners are in subpixels from the window's corner, wound so that the area is positive.
struct Record {
  ivec3 x;
  ivec3 y;
  vec3 plane;  // The depth key is dot(plane, (x, y, 1)), in pixels from the picture's centre.
  vec2 range;  // Of the depth key.
  uint id;
};

void store_record(uint index, Record r) {
  uint at = index * record_longs;
  [[unroll]] for (int i = 0; i < 3; ++i) P.records.at[at + i] = packUint2x32(uvec2(r.x[i], r.y[i]));
  P.records.at[at + 3] = pack_floats(r.plane.xy);
  P.records.at[at + 4] = pack_floats(r.range);
  P.records.at[at + 5] = packUint2x32(uvec2(floatBitsToUint(r.plane.z), r.id));
}

Record load_record(uint index) {
  ConstLongs records = ConstLongs(P.records);
  uint at = index * record_longs;
  Record r;
  [[unroll]] for (int i = 0; i < 3; ++i) {
    ivec2 corner = ivec2(unpackUint2x32(records.at[at + i]));
    r.x[i] = corner.x;
    r.y[i] = corner.y;
  }
  uvec2 last = unpackUint2x32(records.at[at + 5]);
  r.plane = vec3(unpack_floats(records.at[at + 3]), uintBitsToFloat(last.x));
  r.range = unpack_floats(records.at[at + 4]);
  r.id = last.y;
  return r;
}

int min_of(ivec3 v) { return min(v.x, min(v.y, v.z)); }
int max_of(ivec3 v) { return max(v.x, max(v.y, v.z)); }

/// A point (x, y) eighths of a pixel from the origin is inside when all of at_origin + x * dx + y * dy are >= 0.
struct Edges {
  ivec3 at_origin;
  ivec3 dx;
  ivec3 dy;
};

ivec3 not_top_left(ivec3 dx, ivec3 dy) { return ivec3(lessThan(mix(dx, dy, equal(dx, ivec3(0))), ivec3(0))); }

/// Exact within a tile's width of the pixel `origin`. An edge too far away to change sign there is clamped, which is
/// what lets the rest run in 32 bits. Samples lie on eighths, so dropping the five lower bits changes no sign.
Edges edges_from(Record r, ivec2 origin) {
  ivec3 dx = r.y - r.y.yzx, dy = r.x.yzx - r.x;
  i64vec3 value = i64vec3(dx) * i64vec3(origin.x * subpixels - r.x) + i64vec3(dy) * i64vec3(origin.y * subpixels - r.y);
  return Edges(ivec3(clamp((value - i64vec3(not_top_left(dx, dy))) >> 5, -(1l << 30), 1l << 30)), dx, dy);
}

/// The same for a triangle under 64 pixels across, with the origin on its bounding box; exact all over it.
Edges small_edges_from(Record r, ivec2 origin) {
  ivec3 dx = r.y - r.y.yzx, dy = r.x.yzx - r.x;
  return Edges((dx * (origin.x * subpixels - r.x) + dy * (origin.y * subpixels - r.y) - not_top_left(dx, dy)) >> 5, dx, dy);
}

/// Negative if the triangle misses sample `s` of the pixel `offset` from the origin.
int edge_sign(Edges edges, ivec2 offset, int s) {
  ivec3 in_first_row = edges.at_origin + edges.dx * (offset.x * 8) + (edges.dx * sample_offset(s).x + edges.dy * sample_offset(s).y);
  ivec3 e = in_first_row + edges.dy * (offset.y * 8);
  return e.x | e.y | e.z;
}

/// A bit for each covered sample.
uint coverage(Edges edges, ivec2 offset) {
  uint samples = 0;
  FOR_EACH_SAMPLE(s) samples |= edge_sign(edges, offset, s) >= 0 ? 1u << s : 0u;
  return samples;
}

/// A window pixel's corner, in pixels from the picture's centre.
vec2 screen_point(ivec2 pixel) { return vec2(pixel + P.window.origin) - P.camera.half_size; }

/// The depth key `eighths` from the pixel's corner.
float depth_at(Record r, vec2 corner, ivec2 eighths) {
  precise float at_corner = r.plane.x * corner.x + r.plane.y * corner.y + r.plane.z;
  precise float depth = at_corner + (r.plane.x * (float(eighths.x) / 8.0) + r.plane.y * (float(eighths.y) / 8.0));
  return clamp(depth, r.range.x, r.range.y);
}

uint tile_index(ivec2 tile) { return uint((int(view_index) * P.tile_counts.y + tile.y) * P.tile_counts.x + tile.x); }

uint small_key_index(ivec2 pixel, int s) {
  return (tile_index(pixel >> 3) * 64 + uint((pixel.y & 7) * 8 + (pixel.x & 7))) * SAMPLES + uint(s);
}
