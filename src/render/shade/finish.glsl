// From premultiplied linear light to the picture. The kernel's parameters must have `finish`.
#include "render/kernel/color.glsl"
#include "render/kernel/image.glsl"

/// Khronos PBR Neutral: base colours come out as they went in, and only highlights are compressed.
vec3 tone_map_neutral(vec3 c) {
  const float knee = 0.76, desaturation = 0.15;
  float darkest = -max3(-c);
  c -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
  float peak = max(max3(c), knee);
  float compressed = 1.0 - square(1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  return mix(vec3(compressed), c * (compressed / peak), 1.0 / (desaturation * (peak - compressed) + 1.0));
}

/// Stephen Hill's fit of the ACES reference and sRGB output transforms.
vec3 tone_map_aces(vec3 c) {
  c = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777) * (c / 0.6);
  c = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081);
  return mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602) * c;
}

/// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
vec3 tone_map_agx(vec3 c) {
  c = mat3(0.842479, 0.0423282, 0.0423757, 0.0784336, 0.878469, 0.0784336, 0.0792237, 0.0791661, 0.879143) * c;
  vec3 x = clamp((log2(max(c, 1e-10)) + 12.47393) / 16.5, 0.0, 1.0);
  c = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  c = mat3(1.19688, -0.0528969, -0.0529716, -0.0980209, 1.15190, -0.0980435, -0.0990297, -0.0989612, 1.15107) * c;
  return pow(max(c, 1e-10), vec3(2.2));
}

vec3 tone_map(vec3 c) {
  c = clamp(c, 0.0, 1e10);
  if (P.finish.tonemap == tonemap_neutral) c = tone_map_neutral(c);
  if (P.finish.tonemap == tonemap_aces) c = tone_map_aces(c);
  if (P.finish.tonemap == tonemap_agx) c = tone_map_agx(c);
  return clamp(c, 0.0, 1.0);
}

uint broken_pixels = 0;

/// Once, when an invocation has finished all its pixels.
void count_broken_pixels() {
  if (broken_pixels > 0) atomicAdd(P.finish.nan_pixels.at[0], broken_pixels);
}

/// Straight alpha, over the background; for eyes, tone-mapped and sRGB-encoded. The surface is tone-mapped before it
/// meets the background, so the background stays exact and even a bright silhouette is smooth.
vec4 finish(vec4 light, bool for_eyes) {
  bool broken = any(isnan(light)) || any(isinf(light));
  broken_pixels += uint(broken);
  // A glow over nothing has light but no coverage.
  float alpha = light.a > 0.0 ? min(light.a, 1.0) : saturate(max3(light.rgb) * P.finish.exposure);
  vec3 color = light.rgb * (P.finish.exposure / max(alpha, 1e-20));
  if (for_eyes) {
    alpha = broken ? 1.0 : alpha;
    color = broken ? vec3(0) : tone_map(color);
  }
  if (P.finish.background == background_color) {
    color = color * alpha + P.finish.color * (1.0 - alpha);
    alpha = 1.0;
  }
  if (!for_eyes) return vec4(color, alpha);
  return alpha < 0.5 / 255.0 ? vec4(0) : vec4(linear_to_srgb(color), alpha);
}
