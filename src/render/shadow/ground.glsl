// Where a pixel meets the ground. The kernel's parameters must have `ground`.
#include "render/shadow/site.glsl"

/// No shadow is followed further than this, in GroundPlane::size.
const float ground_reach = 64.0;

/// Whether solid surfaces take every sample of a pixel.
bool is_hidden(uvec2 span) {
  uint samples = 0, i = span.x;
  if (span.y > 0) do {
    uint place = P.fragments.places.at[i];
    samples |= (place & place_layer) != 0 ? 0 : samples_of(place);
  } while (++i < span.x + span.y);
  return samples == (1u << SAMPLES) - 1;
}

/// `index` is the pixel's span, and `tile` the corner of its tile. The ground is not seen from below.
bool sees_ground(uint index, ivec2 tile, out vec3 from_eye) {
  ivec2 pixel = tile + (ivec2(index, index >> 3) & 7);
  vec2 centre = vec2(P.window.origin + pixel) + 0.5;
  precise vec3 start = unproject(centre, 1.0), ray = unproject(centre, 0.5) - start;
  precise vec3 point = start + ray * ((P.ground.centre.y - start.y) / ray.y), offset = point - P.ground.centre;
  from_eye = point;
  // An orthographic camera stands infinitely far back.
  bool above = MAPS.pixel_spread == 0.0 || P.ground.centre.y < 0.0;
  bool seen = all(bvec4(lessThan(pixel, P.window.size), above && ray.y < 0.0, exact_length(offset) < ground_reach * P.ground.size));
  if (seen) seen = !is_hidden(unpackUint2x32(P.fragments.spans.at[index]));
  return seen;
}
