// What is seen through a transmissive surface: the picture of everything else, displaced by refraction and blurred by
// roughness.
#include "render/kernel/image.glsl"
#include "render/shade/environment.glsl"

/// A cubic B-spline from four bilinear samples (Sigg and Hadwiger 2005): coarse levels show no blocks.
vec4 sample_smooth(Image image, vec2 uv, float smoothing) {
  vec2 position = uv * vec2(image.size) - 0.5;
  vec2 f = fract(position), g = 1.0 - f;
  vec2 w0 = g * g * g / 6.0, w3 = f * f * f / 6.0, w1 = 2.0 / 3.0 - f * f * (1.0 - 0.5 * f);
  vec2 low_weight = w0 + w1, high_weight = 1.0 - low_weight;
  vec2 low = (w1 / low_weight - 1.0 - f) * smoothing, high = (w3 / high_weight + g) * smoothing;
  vec4 sum = vec4(0);
  int i = 0;
  do {
    bvec2 upper = bvec2(i & 1, i & 2);
    vec2 weight = smoothing > 0.0 ? mix(low_weight, high_weight, upper) : vec2(1);
    sum += sample_image(image, uv + mix(low, high, upper) / vec2(image.size)) * (weight.x * weight.y);
  } while (++i < (smoothing > 0.0 ? 4 : 1));
  return sum;
}

/// Premultiplied; alpha falls short of 1 where the background shows.
vec4 sample_backdrop(vec2 uv, float level) {
  level = clamp(level, 0.0, float(P.backdrop_levels - 1));
  vec4 sum = vec4(0);
  float i = floor(level);
  do {
    Image image = with_format(P.backdrop.at[uint(i)], format_rgba16f);
    sum += sample_smooth(image, uv, min(i, 1.0)) * (1.0 - abs(i - level));
  } while (i++ < level);
  return sum;
}

/// Beer's law over the volume's thickness.
vec3 volume_attenuation(Surface s) {
  if (s.attenuation_distance == 0.0 || s.thickness == 0.0) return vec3(1);
  return pow(max(s.attenuation_color, 1e-10), vec3(s.thickness / s.attenuation_distance));
}

/// An interface between like materials scatters nothing, however rough.
float refracted_roughness(Surface s) { return s.roughness * saturate(2.0 * s.ior - 2.0); }

vec3 transmitted_radiance(Surface s) {
  float roughness = refracted_roughness(s);
  float level = log2(2.0 * P.camera.half_size.x) * roughness;
  // Dispersion bends red, green and blue each by its own index.
  float spread = (s.ior - 1.0) * 0.025 * s.dispersion;
  vec3 radiance = vec3(0);
  int channel = 0;
  do {
    vec3 ray = refract(-s.view, s.normal, 1.0 / max(s.ior + spread * float(channel - 1), 1.0));
    vec4 exit = P.camera.to_clip * vec4(s.from_eye + ray * s.thickness, 1);
    vec4 seen = sample_backdrop(exit.xy / (max(exit.w, 1e-20) * 2.0 * P.camera.half_size) + 0.5, level);
    vec3 behind = P.finish.color / P.finish.exposure;
    if (P.finish.background != background_color) behind = environment_radiance(s.thickness > 0.0 ? ray : -s.view, roughness);
    vec3 share = spread > 0.0 ? vec3(equal(ivec3(channel), ivec3(0, 1, 2))) : vec3(1);
    radiance += (seen.rgb + behind * (1.0 - seen.a)) * share;
  } while (++channel < (spread > 0.0 ? 3 : 1));
  return radiance * volume_attenuation(s);
}
