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
    Image image = with_format(P.backdrop.at[round_to_int(i)], format_rgba16f);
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

/// How wide the blur is, in pixels. The distance to what is behind is not known, so it is a share of the picture.
float blur_width(Surface s) { return 0.5 * P.camera.half_size.y * square(refracted_roughness(s)); }

/// Before the volume absorbs any of it.
vec3 transmitted_radiance(Surface s) {
  float roughness = refracted_roughness(s);
  float level = log2(1.0 + blur_width(s));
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
  return radiance;
}

/// The backdrop holds no glass, so glass behind glass is found among the pixel's own fragments.
struct GlassBehind {
  vec3 tint;      // Of the backdrop, as its materials' factors give it.
  float in_line;  // How far plain blending with those fragments may stand in for the backdrop.
};

/// 1 for glass that neither blurs nor displaces noticeably.
float plainness(Surface s) {
  float pixels_per_metre = length(vec3(P.camera.to_clip[0].y, P.camera.to_clip[1].y, P.camera.to_clip[2].y)) /
                           (P.camera.orthographic != 0 ? 1.0 : s.depth);
  float displacement = s.thickness * pixels_per_metre * (1.0 - 1.0 / max(s.ior, 1.0));
  return 1.0 - smoothstep(0.01, 0.03, max(displacement, blur_width(s)) / P.camera.half_size.y);
}

GlassBehind glass_behind(Surface s, uint fragment) {
  uint place = P.fragments.places.at[fragment], own = samples_of(place);
  uint own_instance = instance_of(id_of(P.fragments.keys.at[fragment]));
  uvec2 span = unpackUint2x32(P.fragments.spans.at[span_index(pixel_of(place), P.window.size)]);
  vec3 tint = vec3(1);
  uint by_glass = 0, by_any = 0;
  if (++fragment < span.x + span.y) do {
    place = P.fragments.places.at[fragment];
    uint samples = samples_of(place) & own;
    if (samples != 0 && (place & place_layer) != 0) {
      uint instance = instance_of(id_of(P.fragments.keys.at[fragment]));
      Material m = P.world.materials.at[P.world.instances.at[instance].material];
      // A volume's thickness already takes in its far side.
      bool glass = (m.flags & material_transmissive) != 0 && (instance != own_instance || m.thickness == 0.0);
      float share = glass ? float(bitCount(samples)) / float(bitCount(own)) : 0.0;
      tint *= mix(vec3(1), m.base_color.rgb, share * ((m.flags & material_blended) != 0 ? m.base_color.a : 1.0));
      by_glass |= glass ? samples : 0;
      samples = glass && (m.flags & material_blended) == 0 ? samples : 0;
    }
    by_any |= samples;
  } while (++fragment < span.x + span.y);
  // Blending with a sample that nothing covers would leave a hole in the picture's alpha.
  return GlassBehind(tint, by_glass != 0 && by_any == own ? plainness(s) : 0.0);
}
