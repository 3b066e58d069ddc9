// Lights a surface by the environment and the punctual lights. Each material extension has a switch, set only if the
// scene uses it.
#include "render/shade/brdf.glsl"
#include "render/shade/environment.glsl"
#include "render/shade/iridescence.glsl"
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

vec3 light_by_environment(Surface s, Base b) {
  Incoming light;
  vec3 normal = s.normal;
#if ANISOTROPY
  // Bending the normal stretches the reflection along the grain (McAuley 2015).
  vec3 across = safe_normalize(cross(s.geometric_normal, s.anisotropy_direction));
  vec3 bent = safe_normalize(cross(cross(across, s.view), across));
  normal = safe_normalize(mix(bent, normal, square(square(1.0 - s.anisotropy * (1.0 - s.roughness)))));
#endif
  light.diffuse = environment_irradiance(s.normal) * s.occlusion;
  light.specular = reflected_radiance(s.view, normal, s.roughness) * s.occlusion;
#if DIFFUSE_TRANSMISSION
  light.from_behind = environment_irradiance(-s.normal) * s.occlusion;
#endif
#if TRANSMISSION
  light.refracted = vec3(0);
  if (s.transmission > 0.0 && P.backdrop_levels > 0) light.refracted = transmitted_radiance(s) * s.occlusion;
#endif
#if SHEEN
  light.sheen = sample_environment_map(sheen_map, to_octahedron(reflect(-s.view, s.normal))) * (b.sheen_albedo * s.occlusion);
#endif
#if CLEARCOAT
  light.clearcoat = reflected_radiance(s.view, s.clearcoat_normal, s.clearcoat_roughness) * s.occlusion;
#endif
  return combine(s, b, light, (s.base_color.rgb * b.integrals.x + b.integrals.y) * b.metal_gain,
                 (b.f0 * b.integrals.x + b.f90 * b.integrals.y) * b.dielectric_gain);
}

/// D, V and the cosine.
float ggx_lobe(vec3 n, vec3 v, vec3 l, float roughness) {
  float alpha = square(max(roughness, min_light_roughness)), nl = saturate(dot(n, l));
  return d_ggx(n, safe_normalize(v + l), alpha) * v_smith_ggx(nl, max(dot(n, v), 1e-4), alpha) * nl;
}

/// The share of a light from direction `l` that leaves toward the eye.
vec3 respond(Surface s, Base b, vec3 l) {
  Incoming light;
  vec3 h = safe_normalize(s.view + l);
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
  return combine(s, b, light, f_schlick(s.base_color.rgb, 1.0, vh) * b.metal_gain, f_schlick(b.f0, b.f90, vh) * b.dielectric_gain);
}

/// KHR_lights_punctual's falloff with distance and angle.
vec3 light_by(Light light, Surface s, Base b) {
  vec3 l = -light.direction;
  float falloff = 1.0;
  if (light.directional == 0) {
    vec3 to_light = light.position - s.from_eye;
    float distance_squared = max(dot(to_light, to_light), 1e-20);
    l = to_light * inversesqrt(distance_squared);
    falloff = saturate(1.0 - square(distance_squared * light.inverse_range_squared)) / distance_squared *
              square(saturate(dot(light.direction, -l) * light.cone_scale + light.cone_offset));
  }
  if (falloff == 0.0) return vec3(0);
  return light.color * falloff * respond(s, b, l);
}

vec3 radiance(Surface s) {
  if (!s.lit) return s.base_color.rgb + ((s.material_flags & material_unlit) != 0 ? vec3(0) : s.emissive);
  Base b = prepare(s);
  vec3 color = s.emissive;
#if CLEARCOAT
  color *= 1.0 - b.coat_fresnel;
#endif
  color += light_by_environment(s, b);
#if LIGHTS
  uint i = 0;
  if (P.light_count > 0) do {
    color += light_by(P.lights.at[i], s, b);
  } while (++i < P.light_count);
#endif
  return color;
}
