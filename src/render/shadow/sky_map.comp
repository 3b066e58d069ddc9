// A thread per texel: the share of an even sky's light that the scene keeps from the ground. The scene is taken to be
// solid between its lowest and highest surface. In each direction, what stands in the way sets bits of a mask of
// elevations (Therrien et al. 2023). With SMOOTH, it averages the four sets of directions that neighbours take.
#include "render/kernel/kernel.glsl"
#include "render/shadow/shadow.h"

PARAMETERS(SkyMapParameters)

#include "render/shadow/sky_map.glsl"

const float directions = 20.0;
const float steps = 16.0;

/// The heights of the lowest and highest surface. The pages' keys are 1/2 plus or minus an eighth of the height.
vec2 column_at(vec2 point) {
  ivec2 texel = clamp(floor_to_int((point / P.half_extent + 1.0) * (0.5 * page_size)), 0, page_size - 1);
  uint i = uint(texel.y * page_size + texel.x);
  ConstFloats keys = ConstFloats(P.source);
  return max(vec2(0.5 - keys.at[page_texels + i], keys.at[i] - 0.5) * 8.0, 0.0);
}

/// The bits below an elevation. Each stands for an equal share of the light on level ground.
uint bits_below(float height, float distance, float dither) {
  int count = floor_to_int(32.0 * height * height / (height * height + distance * distance + 1e-12) + dither);
  return count >= 32 ? ~0u : (1u << count) - 1;
}

float hidden_along(vec2 start, vec2 direction, float dither) {
  vec2 inverse = 1.0 / mix(direction, vec2(1e-6), lessThan(abs(direction), vec2(1e-6)));
  vec2 middle = -start * inverse, half_length = P.half_extent * abs(inverse);
  float enter = max(max(middle.x - half_length.x, middle.y - half_length.y), 0.0);
  float leave = min(middle.x + half_length.x, middle.y + half_length.y);
  uint mask = 0;
  float i = 0.0, near = enter;
  if (enter < leave) do {
    // What is close matters most, so from among the scene the steps start short.
    float share = (i + 1.0) / steps, far = mix(enter, leave, share * mix(share, 1.0, saturate(2.0 * enter)));
    float distance = mix(near, far, dither);
    vec2 column = column_at(start + direction * distance);
    if (column.x <= column.y) mask |= bits_below(column.y, mix(near, distance, 0.5), dither) & ~bits_below(column.x, far, dither);
    near = far;
  } while (++i < steps);
  return float(bitCount(mask)) / 32.0;
}

float hidden_from(ivec2 texel) {
  vec2 start = off_sky_map(vec2(texel) + 0.5);
  // From outside, only the directions toward the scene are tried.
  float distance = length(start), radius = length(P.half_extent);
  float spread = distance > radius ? asin(radius / distance) : PI, heading = atan(-start.y, -start.x);
  float phase = (float((texel.x & 1) * 2 ^ (texel.y & 1) * 3) + 0.5) / 4.0, sum = 0.0, i = 0.0;
  do {
    float angle = heading + spread * (2.0 * (i + phase) / directions - 1.0);
    sum += hidden_along(start, vec2(cos(angle), sin(angle)), fract(0.618034 * i + phase));
  } while (++i < directions);
  return sum / directions * spread / PI * (1.0 - smoothstep(0.4 * sky_map_reach, 0.95 * sky_map_reach, distance));
}

float smoothed(ivec2 texel) {
  float sum = 0.0;
  [[unroll]] for (int y = -1; y <= 1; ++y) {
    [[unroll]] for (int x = -1; x <= 1; ++x) sum += load_sky_map(P.source, texel + ivec2(x, y)) * float((2 - abs(x)) * (2 - abs(y)));
  }
  return sum / 16.0;
}

void main() {
  FOR_EACH_ITEM(i, uint(sky_map_size * sky_map_size)) {
    ivec2 texel = to_grid(i, sky_map_size);
    P.target.at[i] = SMOOTH != 0 ? smoothed(texel) : hidden_from(texel);
  }
}
