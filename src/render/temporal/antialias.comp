// Temporal antialiasing (Karis 2014; Yang, Liu and Salvi 2020). A pixel's history is fetched from where the nearest
// surface around it came from, dropped if another surface was there, and held to the colours now around it. Light is
// averaged linearly and premultiplied, so a still picture tends to the supersampled one over any background.
#include "render/kernel/image.glsl"
#include "render/temporal/temporal.h"

PARAMETERS(AntialiasParameters)

/// In powers of two: depths within 4% are one surface.
const float depth_tolerance = 0.06;

struct Neighbours {
  vec4 low;
  vec4 high;
  vec4 nearest;  // Its guide.
  float furthest;
};

Image halves(Image image) { return with_format(image, format_rgba16f); }

Neighbours join(Neighbours a, Neighbours b) {
  return Neighbours(min(a.low, b.low), max(a.high, b.high), b.nearest.z < a.nearest.z ? b.nearest : a.nearest, max(a.furthest, b.furthest));
}

Neighbours alone(ivec2 pixel) {
  pixel = clamp(pixel, ivec2(0), P.color.size - 1);
  vec4 color = load_pixel(with_format(P.color, format_rgba32f), pixel);
  vec4 guide = vec4(0, 0, no_depth, no_depth);
  if (color != vec4(0)) guide = load_pixel(halves(P.guide), pixel);
  return Neighbours(color, color, guide, guide.z);
}

vec4 catmull_rom(float t) {
  return vec4(t * (t * (1.0 - 0.5 * t) - 0.5), t * t * (1.5 * t - 2.5) + 1.0, t * (t * (2.0 - 1.5 * t) + 0.5), t * t * (0.5 * t - 0.5));
}

/// Bilinear filtering would blur a little more in each frame. The four corners weigh next to nothing.
vec4 history_at(vec2 position) {
  ivec2 corner = floor_to_int(position) - 1;
  vec4 across = catmull_rom(fract(position.x)), down = catmull_rom(fract(position.y));
  vec4 sum = vec4(0);
  float total = 0.0;
  [[unroll]] for (int y = 0; y < 4; ++y) {
    [[unroll]] for (int x = 0; x < 4; ++x) {
      if (x % 3 != 0 || y % 3 != 0) {
        sum += load_clamped(halves(P.history), corner + ivec2(x, y)) * (across[x] * down[y]);
        total += across[x] * down[y];
      }
    }
  }
  return sum / total;
}

/// Jitter alone brings thin things in and out of a neighbourhood, so while all is still only a complete change counts.
bool was_another_surface(Neighbours now, float speed, vec4 before) {
  float expected = now.nearest.w, slack = depth_tolerance + now.furthest - now.nearest.z;
  float occluder = speed > 0.0 || P.scene_moves != 0 ? before.z : before.y;
  return occluder < expected - slack || before.x > expected + slack;
}

bool is_finite(vec4 value) { return !any(isnan(value)) && !any(isinf(value)); }

/// Returns whether the pixel's history was rejected.
bool resolve(ivec2 pixel, Neighbours centre, Neighbours around) {
  vec4 color = centre.low;
  vec2 origin = vec2(pixel) - around.nearest.xy;
  ivec2 source = round_to_int(origin);
  float speed = length(around.nearest.xy), age = 0.0;
  float nearest_kept = speed > 0.0 ? around.nearest.z : centre.nearest.z;
  if (P.has_history != 0 && all(lessThan(uvec2(source), uvec2(P.color.size)))) {
    vec4 before = load_pixel(halves(P.state), source);
    if (!was_another_surface(around, speed, before)) {
      age = min(before.w, P.history_frames / (1.0 + saturate(speed)) - 1.0);
      if (speed == 0.0) nearest_kept = min(nearest_kept, before.z);
    }
  }
  if (age > 0.0 && around.low != around.high) {
    vec4 history;
    if (speed > 0.0) history = history_at(origin); else history = load_pixel(halves(P.history), pixel);
    vec4 blended = mix(clamp(history, around.low, around.high), color, 1.0 / (age + 1.0));
    // A broken pixel shows for as long as it is broken, and spreads to no other.
    if (is_finite(history + blended)) color = blended;
  }
  store_pixel(with_format(P.light, format_rgba32f), pixel, color);
  store_pixel(halves(P.next_history), pixel, color);
  Longs(P.next_state.address).at[pixel.y * P.color.size.x + pixel.x] = pack_halves(vec4(around.nearest.z, around.furthest, nearest_kept, age + 1.0));
  return P.has_history != 0 && age == 0.0;
}

uint resolve_column(ivec2 top) {
  Neighbours none = Neighbours(vec4(0), vec4(0), vec4(0), 0.0), above = none, level = none, centre = none;
  uint rejected = 0;
  int y = top.y - 2, end = min(top.y + resolved_rows, P.color.size.y);
  do {
    Neighbours middle = alone(ivec2(top.x, y + 1));
    Neighbours below = join(join(middle, alone(ivec2(top.x - 1, y + 1))), alone(ivec2(top.x + 1, y + 1)));
    if (y >= top.y) rejected += uint(resolve(ivec2(top.x, y), centre, join(join(level, above), below)));
    above = level;
    level = below;
    centre = middle;
  } while (++y < end);
  return rejected;
}

void main() {
  uint rejected = 0, columns = uint(P.color.size.x * ((P.color.size.y + resolved_rows - 1) / resolved_rows));
  FOR_EACH_ITEM(index, columns) rejected += resolve_column(to_grid(index, P.color.size.x) * ivec2(1, resolved_rows));
  if (rejected > 0) atomicAdd(P.rejected.at[0], uint64_t(rejected));
}
