// A script's splat pass: runs its material on every splat at every pixel. Going front to back, an output is kept as
// what the splats add and what they let through, which comes to the same as blending back to front.
//   TEST_SCENE  drops those behind the scene's opaque surfaces.
//   NEAREST     keeps only a pixel's nearest and, with TEST_EQUAL, those at the same depth.
//   COUNTS      is set if the material counts, so that hidden splats have an effect too.
#include "render/splat/walk.glsl"
#include "render/splat/surface.glsl"

const float depth_tolerance = 2e-5;

vec4 added[PIXELS][OUTPUTS];
vec4 let_through[PIXELS][OUTPUTS];
float furthest[PIXELS];
bool touched[PIXELS];

void open_pixel(int p, ivec2 pixel) {
  FOR_EACH_OUTPUT(i) {
    added[p][i] = vec4(0);
    let_through[p][i] = vec4(1);
  }
  clearness[p] = 1.0;
  touched[p] = false;
  furthest[p] = INFINITY;
#if TEST_SCENE
  vec2 texel = floor((vec2(pixel) + 0.5) * vec2(P.scene_depth.size) / (2.0 * P.camera.half_size));
  furthest[p] = load_clamped(with_format(P.scene_depth, format_r32f), round_to_int(texel)).x * (1.0 + depth_tolerance);
#endif
}

/// Returns the most that any output still lets through.
float blend_under(int p, vec4 result) {
  float most = 0.0;
  FOR_EACH_OUTPUT(i) {
    vec4 value = i == 0 ? result : i == 1 ? output1 : i == 2 ? output2 : output3;
    vec4 own = BLEND == blend_multiply ? vec4(0) : BLEND == blend_alpha ? vec4(value.rgb, 1) * value.a : value;
    added[p][i] += mix(own * let_through[p][i], vec4(0), equal(let_through[p][i], vec4(0)));
    let_through[p][i] *= BLEND == blend_multiply ? value : vec4(BLEND == blend_alpha ? 1.0 - value.a : BLEND == blend_add ? 1.0 : 0.0);
    most = max(most, abs(let_through[p][i].a));
  }
  return most;
}

void meet(int p, ivec2 pixel, uint splat, SplatFootprint f, float falloff) {
  if (falloff == 0.0 || f.depth > furthest[p]) return;
  touched[p] = true;
  if (NEAREST != 0) furthest[p] = TEST_EQUAL != 0 ? min(furthest[p], f.depth * (1.0 + depth_tolerance)) : -1.0;
  f.color.a *= falloff;
  begin_fragment();
  vec4 result = fragment(splat_surface(splat, f, pixel));
  if (discarded) return;
  float through = blend_under(p, result);
  if (COUNTS == 0 && BLEND != blend_multiply) clearness[p] = through;
}

bool close_pixel(int p, ivec2 pixel) {
  FOR_EACH_OUTPUT(i) {
    // What is replaced may be infinite.
    vec4 kept = mix(load_output(i, pixel) * let_through[p][i], vec4(0), equal(let_through[p][i], vec4(0)));
    store_pixel(output_image(i), pixel, added[p][i] + kept);
  }
  return touched[p];
}

#include "render/trace/rays.glsl"
