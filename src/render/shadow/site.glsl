// Which page answers for a point. Marking and lookups both come here with the same bits, so a lookup never wants a page
// that was not marked. The kernel's parameters must have `shadows`.
#include "render/raster/samples.glsl"
#include "render/shadow/shadow.h"

#define MAPS ShadowMapsPointer(P.shadows).at[0]

struct Site {
  uint face;
  int level;
  ivec2 page;
  float wanted;  // The texel width that would suit the point, in the map's units.
};

float exact_dot(vec3 a, vec3 b) {
  precise float sum = a.x * b.x + a.y * b.y + a.z * b.z;
  return sum;
}

float exact_length(vec3 v) { return sqrt(exact_dot(v, v)); }

float power_of_two(int exponent) { return intBitsToFloat((exponent + 127) << 23); }

/// From pixels of the picture and a depth key to a point relative to the eye.
vec3 unproject(vec2 pixel, float key) {
  mat4 m = MAPS.from_clip;
  precise vec2 centred = pixel - MAPS.half_size;
  precise vec4 point = m[0] * centred.x + m[1] * centred.y + m[2] * key + m[3];
  precise vec3 from_eye = point.xyz * (1.0 / point.w);
  return from_eye;
}

/// Where a fragment's depth key was taken. It is within a pixel of where the fragment is shaded, and costs no triangle.
vec3 anchor_of(uint fragment) {
  uint place = P.fragments.places.at[fragment], samples = samples_of(place);
  int first = covers(samples, 0) ? 0 : covers(samples, 1) ? 1 : covers(samples, 2) ? 2 : 3;
  ivec2 eighths = (place & place_layer) != 0 ? ivec2(4) : sample_offset(first);
  return unproject(vec2((P.window.origin + pixel_of(place)) * 8 + eighths) * 0.125, unpack_floats(P.fragments.keys.at[fragment]).y);
}

uint face_toward(vec3 v) {
  vec3 size = abs(v);
  return size.x >= max(size.y, size.z) ? uint(v.x < 0.0) : size.y >= size.z ? 2 + uint(v.y < 0.0) : 4 + uint(v.z < 0.0);
}

/// With the face's own axis as z.
vec3 onto_face(vec3 v, uint face) {
  v = face < 2 ? v.yzx : face < 4 ? v.zxy : v;
  return vec3(v.xy, (face & 1) != 0 ? -v.z : v.z);
}

/// A point's place on a map, and its height toward a directional light or its depth in a cube's face.
vec3 onto_map(ShadowLight light, uint face, vec3 from_eye) {
  if (light.directional != 0) {
    return vec3(exact_dot(from_eye, light.axes[0]), exact_dot(from_eye, light.axes[1]), exact_dot(from_eye, light.axes[2]));
  }
  precise vec3 v = from_eye - light.position;
  v = onto_face(v, face);
  float depth = max(v.z, light.key_scale);
  precise vec2 place = (v.xy * (1.0 / depth) + 1.0) * (0.5 * page_interior);
  return vec3(place, depth);
}

/// In pages, from the corner of the one that holds the eye.
vec2 in_pages(ShadowLight light, int level, vec2 place) {
  precise vec2 pages = place * (power_of_two(-light.first_exponent - level) * (1.0 / page_interior)) + unpack_floats(light.eye_in_page.at[level]);
  return pages;
}

/// The level whose texels are more than `wanted` wide, and at most twice that.
Site site_on_map(ShadowLight light, uint face, vec2 place, float wanted) {
  int level = clamp((floatBitsToInt(wanted) >> 23) - 126 - light.first_exponent, 0, light.last_level);
  return Site(face, level, floor_to_int(in_pages(light, level, place)), wanted);
}

/// In metres. Below a millionth of the distance there is only rounding to see.
float pixel_width_at(vec3 from_eye) {
  precise float width = MAPS.pixel_width + max(MAPS.pixel_spread, 1e-6) * exact_length(from_eye);
  return width;
}

bool reaches(ShadowLight light, vec3 anchor) {
  if (light.directional != 0) return true;
  precise vec3 to_light = light.position - anchor;
  precise float distance = exact_length(to_light), slack = 4.0 * pixel_width_at(anchor);
  precise vec2 margins = vec2(light.reach - distance, exact_dot(to_light, light.axes[2]) - light.least_cosine * distance) + slack;
  return min(margins.x, margins.y) >= 0.0;
}

Site site_of(ShadowLight light, vec3 anchor) {
  precise float wanted = pixel_width_at(anchor) * light.coarseness;
  if (light.directional != 0) return site_on_map(light, 0, onto_map(light, 0, anchor).xy, wanted);
  uint face = face_toward(anchor - light.position);
  vec3 place = onto_map(light, face, anchor);
  wanted *= 0.5 * page_interior / place.z;
  return site_on_map(light, face, clamp(place.xy, 0.0, page_interior - 1e-4), wanted);
}

uvec2 name_of(uint light, Site site) {
  return uvec2(site.page.x & 0xffff | site.page.y << 16, (light * cube_faces + site.face + 1) << name_map_shift | uint(site.level));
}
