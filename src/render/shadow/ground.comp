// A thread per pixel: the share of the light on the ground that the scene takes away. A light that casts no
// shadows is hidden as much as the sky is.
#include "render/kernel/kernel.glsl"
#include "render/shadow/shadow.h"

PARAMETERS(GroundParameters)

#include "render/shade/environment.glsl"
#include "render/shade/punctual.glsl"
#include "render/shadow/ground.glsl"
#include "render/shadow/lookup.glsl"
#include "render/shadow/sky_map.glsl"

const vec3 up = vec3(0, 1, 0);

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

float sky_hidden_at(vec3 from_eye) {
  vec2 at = onto_sky_map((from_eye - P.ground.centre).xz / P.ground.size) - 0.5, f = fract(at);
  ivec2 corner = floor_to_int(at);
  return mix(mix(load_sky_map(P.sky_map, corner), load_sky_map(P.sky_map, corner + ivec2(1, 0)), f.x),
             mix(load_sky_map(P.sky_map, corner + ivec2(0, 1)), load_sky_map(P.sky_map, corner + 1), f.x), f.y);
}

float darkness_at(vec3 from_eye, float sky) {
  float sky_hidden = sky_hidden_at(from_eye), total = sky, lost = sky * sky_hidden;
  uint i = 0;
  if (P.light_count > 0) do {
    Light light = P.lights.at[i];
    vec3 l;
    float irradiance = luminance(light.color) * light_falloff(light, from_eye, l) * max(l.y, 0.0), hidden = sky_hidden;
    if (light.shadow != 0 && irradiance > 0.0) hidden = 1.0 - look_up_surface(light.shadow - 1, from_eye, from_eye, up, 0.0).visibility;
    total += irradiance;
    lost += irradiance * hidden;
  } while (++i < P.light_count);
  return lost / total;
}

void main() {
  float sky = max(PI * luminance(environment_irradiance(up)), 1e-12);
  FOR_EACH_ITEM(index, block_order_count(P.window.size)) {
    vec3 point;
    float darkness = 0.0;
    if (sees_ground(index, block_order_tile(first_, P.window.size), point)) darkness = darkness_at(point, sky);
    P.darkness.at[index] = darkness;
  }
  count_lookups();
}
