// Blends the scene's own splats into its colour, so that the finished picture shows them as they were fitted.
//   MESHES  is set if the scene has any; their fragments then hide splats.
//   BEHIND  draws only the splats behind a pixel's nearest transparent surface; otherwise, only those before it.
#include "render/splat/walk.glsl"

/// At a mesh's edge a pixel has near samples and far ones, and the splats between them show on the far ones alone.
struct Occlusion {
  float from;  // No splat before this is drawn.
  float near;
  float far;
  float far_share;
};

Occlusion occlusions[PIXELS];
vec3 sums[PIXELS];
vec4 near_sums[PIXELS];

Occlusion occlusion_of(uvec2 span) {
  float layer = INFINITY, near = INFINITY, far = 0.0;
  uint covered = 0, near_samples = 0;
  for (uint i = span.x; i < span.x + span.y; ++i) {
    uint place = P.fragments.places.at[i];
    float depth = depth_of_fragment(i);
    if ((place & place_layer) != 0) {
      layer = samples_of(place) != 0 ? min(layer, depth) : layer;
    } else {
      near = min(near, depth);
      far = max(far, depth);
      covered |= samples_of(place);
    }
  }
  if (BEHIND == 0 && layer < INFINITY) return Occlusion(0.0, layer, layer, 0.0);
  far = bitCount(covered) == SAMPLES ? far : INFINITY;
  for (uint i = span.x; i < span.x + span.y; ++i) {
    uint place = P.fragments.places.at[i];
    if ((place & place_layer) == 0 && depth_of_fragment(i) <= 0.5 * (near + far)) near_samples |= samples_of(place);
  }
  return Occlusion(BEHIND != 0 ? layer : 0.0, near, far, 1.0 - float(bitCount(near_samples)) / SAMPLES);
}

void open_pixel(int p, ivec2 pixel) {
  sums[p] = vec3(0);
  clearness[p] = 1.0;
#if MESHES
  near_sums[p] = vec4(0);
  occlusions[p] = occlusion_of(meshes_at(pixel));
  clearness[p] = occlusions[p].from < INFINITY ? 1.0 : 0.0;
#endif
}

void meet(int p, ivec2 pixel, uint splat, SplatFootprint f, float falloff) {
  float weight = f.color.a * falloff * clearness[p];
#if MESHES
  weight = all(bvec2(BEHIND == 0 || f.depth > occlusions[p].from, f.depth <= occlusions[p].far)) ? weight : 0.0;
  near_sums[p] += vec4(f.color.rgb, 1) * (f.depth <= occlusions[p].near ? weight : 0.0);
#endif
  sums[p] += f.color.rgb * weight;
  clearness[p] -= weight;
}

vec3 straight(vec4 premultiplied) { return premultiplied.rgb / max(premultiplied.a, 1e-20); }

// The neutral curve darkens every colour by up to 0.04, which a photograph has been through already.
vec3 with_toe(vec3 c) {
  float darkest = max(-max3(-c), 0.0);
  return splat_pass.neutral == 0 ? c : c - (darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04);
}

vec3 without_toe(vec3 c) {
  float darkest = max(-max3(-c), 0.0);
  return splat_pass.neutral == 0 ? c : c + (darkest < 0.04 ? 0.4 * sqrt(darkest) - darkest : 0.04);
}

/// Splats are blended, in their own encoding, with what the picture would show without them, background and all. The
/// result is the light from which the finish, which adds the background linearly, makes that same picture.
vec4 over(vec4 splats, vec4 under) {
  vec4 background = splat_pass.background;
  vec4 behind = vec4(with_toe(straight(under)), 1) * under.a + background * (1.0 - under.a);
  bool srgb = splat_pass.lists.srgb != 0;
  vec4 sum = splats + vec4(srgb ? linear_to_srgb(straight(behind)) : straight(behind), 1) * (behind.a * (1.0 - splats.a));
  vec3 shown = (srgb ? srgb_to_linear(straight(sum)) : straight(sum)) * sum.a;
  // A dark splat hides more of a bright background than its opacity says.
  float open = min((1.0 - splats.a) * (1.0 - under.a), -max3(-(shown + 1e-12) / (background.rgb + 1e-12)));
  vec4 light = vec4(max(shown - open * background.rgb, 0.0), 1.0 - open);
  return splats.a > 0.0 ? vec4(without_toe(straight(light)), 1) * light.a : under;
}

bool close_pixel(int p, ivec2 pixel) {
  vec4 splats = vec4(sums[p], 1.0 - clearness[p]);
  bool meshes = false;
#if MESHES
  meshes = meshes_at(pixel).y > 0;
  splats.a = occlusions[p].from < INFINITY ? splats.a : 0.0;
#endif
  if (splats.a <= 0.0) return meshes;
  vec4 under = load_output(0, pixel), near_part = vec4(0);
  float share = 1.0;
#if MESHES
  if (occlusions[p].near < INFINITY && splats.a > near_sums[p].a + 1e-6) {
    // The samples' own colours are gone, but where the far ones hold nothing the alpha tells them apart.
    bool open = occlusions[p].far == INFINITY && under.a < 1.0;
    share = open ? 1.0 - under.a : occlusions[p].far_share;
    near_part = over(near_sums[p], open ? vec4(straight(under), 1) : under) * (1.0 - share);
    under = open ? vec4(0) : under;
  }
#endif
  store_pixel(output_image(0), pixel, near_part + over(splats, under) * share);
  return true;
}
