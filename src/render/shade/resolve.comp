// A thread per pixel: composites its shaded fragments, front to back and sample by sample, into the target of FORMAT.
//   SOLIDS_ONLY  leaves out the layers.
//   OVER_SOURCE  the source is the solids as passes have since changed them, and the change shows through the layers.
//   GROUND       darkens what is behind the scene.
//   FINISH       goes straight on to the finished picture.
#include "render/raster/samples.glsl"
#include "render/shade/shade.h"

PARAMETERS(ResolveParameters)

#include "render/shade/environment.glsl"
#include "render/shade/finish.glsl"

/// `clearness` is how much of what lies behind the layers gets through them.
vec4 composite(ivec2 pixel, uvec2 span, bool with_layers, out float clearness) {
  float transmittance[SAMPLES];
  FOR_EACH_SAMPLE(s) transmittance[s] = 1.0 / SAMPLES;
  precise vec4 sum = vec4(0);
  float hidden = 0.0;
  uint i = span.x;
  if (span.y > 0) do {
    uint place;
    uint64_t red_green, blue_alpha;
    GATHER(uint, place, j, i, P.fragments.capacity - 1, P.fragments.places.at[j])
    GATHER(uint64_t, red_green, j, i, P.fragments.capacity - 1, LongPairs(P.values).at[j][0])
    GATHER(uint64_t, blue_alpha, j, i, P.fragments.capacity - 1, LongPairs(P.values).at[j][1])
    bool layer = (place & place_layer) != 0;
    uint samples = layer && !with_layers ? 0 : samples_of(place);
    vec4 value = samples != 0 ? vec4(unpack_floats(red_green), unpack_floats(blue_alpha)) : vec4(0);
    float weight = 0.0;
    FOR_EACH_SAMPLE(s) {
      weight += covers(samples, s) ? transmittance[s] : 0.0;
      transmittance[s] *= covers(samples, s) ? 1.0 - value.a : 1.0;
    }
    sum += value * weight;
    hidden += layer ? value.a * weight : 0.0;
  } while (++i < span.x + span.y);
  float open = 0.0;
  FOR_EACH_SAMPLE(s) open += transmittance[s];
#if GROUND
  open *= 1.0 - P.darkness.at[span_index(pixel, P.window.size)];
#endif
  sum.a = 1.0 - open;
  clearness = 1.0 - hidden;
#if SKY
  if (open > 0.0) {
    vec2 point = vec2(P.window.origin + pixel) + 0.5 - P.camera.half_size;
    sum = vec4(sum.rgb + open * sample_environment_map(0, to_octahedron(P.camera.to_ray * vec3(point, 1))), 1);
  }
#endif
  return sum;
}

vec4 resolve(ivec2 pixel, uvec2 span) {
  float clearness, unused;
  vec4 light = composite(pixel, span, SOLIDS_ONLY == 0, clearness);
#if OVER_SOURCE
  vec4 changed = load_pixel(with_format(P.source, format_rgba32f), P.window.origin + pixel);
  light = clearness == 1.0 ? changed : light + clearness * (changed - composite(pixel, span, false, unused));
#endif
#if FINISH
  light = finish(light, FORMAT == format_rgba8);
#endif
  return light;
}

/// `first` is the place of its first span.
void resolve_tile(uint first, ivec2 corner, vec4 nothing) {
  bool occupied = ConstUints(P.fragments.occupied).at[first >> 6] != 0;
  uint row = 0;
  do {
    ivec2 pixel = corner + (ivec2(row + LANE, (row + LANE) >> 3) & 7);
    bool inside = all(lessThan(pixel, P.window.size));
    vec4 value = nothing;
    if (occupied || GROUND != 0 || SKY != 0 || OVER_SOURCE != 0) {
      uint64_t packed_span;
      GATHER_RUN(uint64_t, packed_span, i, first + row, P.fragments.spans.at[i])
      uvec2 span = unpackUint2x32(packed_span);
      bool shaded = GROUND != 0 && inside && P.darkness.at[first + row + LANE] > 0.0;
      if (inside && (span.y > 0 || shaded || SKY != 0 || OVER_SOURCE != 0)) value = resolve(pixel, span);
    }
    if (inside) store_pixel(with_format(P.target, FORMAT), P.window.origin + pixel, value);
  } while ((row += GROUP_SIZE) < tile_size * tile_size);
}

void main() {
  vec4 nothing = vec4(0);
#if FINISH
  nothing = finish(nothing, FORMAT == format_rgba8);
#endif
  uint first = group_index() * GROUP_ITEMS, end = min(first + GROUP_ITEMS, block_order_count(P.window.size));
  if (first < end) do {
    ivec2 corner = block_order_tile(first, P.window.size);
    if (all(lessThan(corner, P.window.size))) resolve_tile(first, corner, nothing);
  } while ((first += tile_size * tile_size) < end);
  count_broken_pixels();
}
