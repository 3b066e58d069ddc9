// Lights a surface by the environment and the punctual lights. Each material extension has a switch, set only if the
// scene uses it.
#include "render/shade/brdf.glsl"
#include "render/shade/environment.glsl"
#include "render/shade/iridescence.glsl"
#include "render/shade/punctual.glsl"
#include "render/shade/transmission.glsl"

/// A point light on a perfect mirror would be an infinitely small, infinitely bright highlight.
const float min_light_roughness = 0.045;

/// What the environment and every light need of the base layer.
struct Base {
  float nv;
  vec3 f0;  // Of the dielectric part.
  float f90;
  vec3 film;
  vec3 metal_gain;       // Multiple scattering.
  vec3 dielectric_gain;
  vec2 integrals;
  float sheen_albedo;
  float coat_fresnel;
};

Base prepare(Surface s) {
  Base b;
  b.nv = clamp(dot(s.normal, s.view), 1e-4, 1.0);
  b.f0 = min(ior_to_f0(s.ior, 1.0) * s.specular_color, 1.0) * s.specular;
  b.f90 = s.specular;
  b.integrals = brdf_integrals(b.nv, s.roughness).xy;
  b.metal_gain = multiple_scattering(min(s.base_color.rgb, 1.0), 1.0, b.integrals);
  b.dielectric_gain = multiple_scattering(b.f0, b.f90, b.integrals);
#if IRIDESCENCE
  b.film = f_thin_film(b.nv, s.iridescence_ior, s.iridescence_thickness, mix(b.f0, s.base_color.rgb, s.metallic));
#endif
#if SHEEN
  b.sheen_albedo = brdf_integrals(b.nv, s.sheen_roughness).z;
#endif
#if CLEARCOAT
  b.coat_fresnel = s.clearcoat * f_schlick(vec3(0.04), 1.0, saturate(dot(s.clearcoat_normal, s.view))).x;
#endif
  return b;
}

/// The light that reaches each lobe, integrated over it, before colour and Fresnel.
struct Incoming {
  vec3 diffuse;
  vec3 specular;
  vec3 from_behind;  // Diffusely transmitted.
  vec3 refracted;
  vec3 sheen;
  vec3 clearcoat;
};

#include "render/shade/indirect.glsl"

/// Stacks the lobes as glTF layers them. `metal` and `dielectric` are the reflectances of the two kinds of base.
vec3 combine(Surface s, Base b, Incoming light, vec3 metal, vec3 dielectric) {
  vec3 body = light.diffuse * s.base_color.rgb;
#if DIFFUSE_TRANSMISSION
  body = mix(body, light.from_behind * s.diffuse_transmission_color * volume_attenuation(s), s.diffuse_transmission);
#endif
#if TRANSMISSION
  body = mix(body, light.refracted * s.base_color.rgb, s.transmission);
#endif
#if IRIDESCENCE
  float film = s.iridescence_thickness > 0.0 ? s.iridescence : 0.0;
  metal = mix(metal, b.film, film);
  dielectric = mix(dielectric, b.film, film);
#endif
  vec3 color = mix(body * (1.0 - max3(dielectric)) + light.specular * dielectric, light.specular * metal, s.metallic);
#if SHEEN
  color = color * (1.0 - max3(s.sheen_color) * b.sheen_albedo) + light.sheen * s.sheen_color;
#endif
#if CLEARCOAT
  color = mix(color, light.clearcoat, b.coat_fresnel);
#endif
  return color;
}

/// A rough lobe's peak leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 reflected_radiance(vec3 view, vec3 normal, float roughness) {
  return environment_radiance(mix(reflect(-view, normal), normal, square(roughness * roughness)), roughness);
}

/// A stretched lobe as a row of round ones, at even steps of GGX's distribution of slopes along the grain.
vec3 brushed_radiance(Surface s) {
  const float taps = 8.0;
  float alpha = square(s.roughness), stretch = (1.0 - alpha) * square(s.anisotropy);
  float spread = sqrt(stretch * (stretch + 2.0 * alpha));
  float roughness = sqrt(max(alpha, 2.0 * spread / taps));
  vec3 grain = safe_normalize(s.anisotropy_direction - s.normal * dot(s.normal, s.anisotropy_direction));
  vec4 sum = vec4(0);
  float u = 1.0 / taps - 1.0;
  do {
    vec3 facet = normalize(s.normal + grain * (spread * u * inversesqrt(1.0 - u * u)));
    float weight = max(dot(s.normal, reflect(-s.view, facet)), 1e-3);
    sum += vec4(reflected_radiance(s.view, facet, roughness), 1) * weight;
    u += 2.0 / taps;
  } while (u < 1.0 && spread > 0.0);
  return sum.rgb / sum.a;
}

/// A lightmap takes the place of the environment's diffuse light, and a bake also hides the sky where it does not show.
void apply_lightmap(Surface s, Base b, inout Incoming light) {
  if (s.lightmapped) light.diffuse = s.lightmap * (tilt_gain(surface_baked, s.normal) / PI);
#if BAKED
  light.specular = baked_reflection(surface_baked, light.specular);
  light.clearcoat = baked_reflection(surface_baked, light.clearcoat);
  light.sheen = light.sheen * surface_baked.open + surface_baked.nearby * (b.sheen_albedo / PI);
#endif
}

/// Alpha is 1, less what glass leaves to be blended in from the fragments behind it.
vec4 light_by_environment(Surface s, Base b, uint fragment) {
  Incoming light;
  light.diffuse = environment_irradiance(s.normal) * s.occlusion;
#if ANISOTROPY
  light.specular = brushed_radiance(s) * s.occlusion;
#else
  light.specular = reflected_radiance(s.view, s.normal, s.roughness) * s.occlusion;
#endif
#if DIFFUSE_TRANSMISSION
  light.from_behind = environment_irradiance(-s.normal) * s.occlusion;
#endif
  light.refracted = vec3(0);
#if SHEEN
  light.sheen = sample_environment_map(sheen_map, to_octahedron(reflect(-s.view, s.normal))) * (b.sheen_albedo * s.occlusion);
#endif
#if CLEARCOAT
  light.clearcoat = reflected_radiance(s.view, s.clearcoat_normal, s.clearcoat_roughness) * s.occlusion;
#endif
#if BAKED || EXTENDED_TEXTURES
  apply_lightmap(s, b, light);
#endif
#ifdef LIGHTING
  apply_lighting_passes(s, b, light);
#endif
  vec3 metal = (s.base_color.rgb * b.integrals.x + b.integrals.y) * b.metal_gain;
  vec3 dielectric = (b.f0 * b.integrals.x + b.f90 * b.integrals.y) * b.dielectric_gain;
  vec4 color = vec4(combine(s, b, light, metal, dielectric), 1);
#if TRANSMISSION
  if (s.transmission > 0.0 && P.backdrop_levels > 0) {
    Incoming through = Incoming(vec3(0), vec3(0), vec3(0), volume_attenuation(s) * s.occlusion, vec3(0), vec3(0));
    vec3 transmittance = combine(s, b, through, metal, dielectric);
    // Alpha has no colour, so it can carry only the grey part of the transmittance.
    GlassBehind behind = glass_behind(s, fragment);
    float blended = saturate(-max3(-transmittance)) * behind.in_line;
    color += vec4((transmittance - blended) * behind.tint * transmitted_radiance(s), -blended);
  }
#endif
  return color;
}

/// A light straight ahead of the eye has no half vector of its own, and takes the normal.
vec3 half_vector(vec3 n, vec3 v, vec3 l) { return v + l == vec3(0) ? n : safe_normalize(v + l); }

/// D, V and the cosine.
float ggx_lobe(vec3 n, vec3 v, vec3 l, float roughness) {
  float alpha = square(max(roughness, min_light_roughness)), nl = saturate(dot(n, l));
  return d_ggx(n, half_vector(n, v, l), alpha) * v_smith_ggx(nl, max(dot(n, v), 1e-4), alpha) * nl;
}

/// The share of a light from direction `l` that leaves toward the eye. `live` is as unbaked_shares() gives it.
vec3 respond(Surface s, Base b, vec3 l, vec2 live) {
  Incoming light;
  vec3 h = half_vector(s.normal, s.view, l);
  float nl = saturate(dot(s.normal, l)), vh = saturate(dot(s.view, h));
  light.diffuse = vec3(nl / PI);
#if ANISOTROPY
  vec3 across = safe_normalize(cross(s.normal, s.anisotropy_direction));
  mat3 frame = mat3(cross(across, s.normal), across, s.normal);
  float alpha = square(max(s.roughness, min_light_roughness));
  vec2 alphas = vec2(mix(alpha, 1.0, square(s.anisotropy)), alpha);
  light.specular = vec3(s.anisotropy > 0.0 ? nl * dv_ggx_anisotropic(vec3((l * frame).xy, nl), vec3((s.view * frame).xy, b.nv), h * frame, alphas)
                                           : ggx_lobe(s.normal, s.view, l, s.roughness));
#else
  light.specular = vec3(ggx_lobe(s.normal, s.view, l, s.roughness));
#endif
#if DIFFUSE_TRANSMISSION || TRANSMISSION
  // Light from behind is mirrored to the front, where the same Fresnel term applies.
  vec3 mirrored = reflect(l, s.normal);
  if (nl == 0.0) vh = saturate(dot(s.view, safe_normalize(s.view + mirrored)));
  light.from_behind = vec3(saturate(dot(s.normal, mirrored)) / PI);
  light.refracted = ggx_lobe(s.normal, s.view, mirrored, refracted_roughness(s)) * volume_attenuation(s);
#endif
#if SHEEN
  float sheen_alpha = square(max(s.sheen_roughness, 0.07));
  light.sheen = vec3(d_charlie(dot(s.normal, h), sheen_alpha) * v_charlie(nl, b.nv, sheen_alpha) * nl);
#endif
#if CLEARCOAT
  light.clearcoat = vec3(ggx_lobe(s.clearcoat_normal, s.view, l, s.clearcoat_roughness));
#endif
#if BAKED
  light.diffuse *= live.x;
  light.specular *= live.y;
  light.sheen *= live.y;
  light.clearcoat *= live.y;
#endif
  return combine(s, b, light, f_schlick(s.base_color.rgb, 1.0, vh) * b.metal_gain, f_schlick(b.f0, b.f90, vh) * b.dielectric_gain);
}

vec3 light_by(Light light, Surface s, Base b, vec2 live) {
  vec3 l;
  float falloff = light_falloff(light, s.from_eye, l);
#if SHADOWS
  // Unless some lobe takes light from behind, a surface that faces away has no use for a lookup.
  bool faces = dot(s.normal, l) > 0.0 || (TRANSMISSION | DIFFUSE_TRANSMISSION | CLEARCOAT) != 0;
  if (light.shadow != 0 && falloff > 0.0) falloff *= faces ? shadow_from(light.shadow - 1).visibility : 0.0;
#endif
  if (falloff == 0.0) return vec3(0);
  return light.color * falloff * respond(s, b, l, live);
}

/// Premultiplied, before the base colour's alpha.
vec4 radiance(Surface s, uint fragment) {
  if (!s.lit && s.lightmapped) return vec4(s.base_color.rgb * s.lightmap / PI, 1);
  if (!s.lit) return vec4(s.base_color.rgb + ((s.material_flags & material_unlit) != 0 ? vec3(0) : s.emissive), 1);
  Base b = prepare(s);
  vec3 color = s.emissive;
#if CLEARCOAT
  color *= 1.0 - b.coat_fresnel;
#endif
  vec4 surroundings = light_by_environment(s, b, fragment);
  color += surroundings.rgb;
#if LIGHTS
  uint i = 0;
  if (P.light_count > 0) do {
    color += light_by(P.lights.at[i], s, b, BAKED != 0 ? unbaked_shares(surface_baked, i) : vec2(1));
  } while (++i < P.light_count);
#endif
  return vec4(color, surroundings.a);
}
