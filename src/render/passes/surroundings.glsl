// The environment, for the programs that name one of its functions.
#include "render/shade/brdf.glsl"
#include "render/shade/environment.glsl"

/// The share of the environment's radiance that a GGX lobe reflects, as in the scene's own shading.
vec3 specular_albedo(vec3 f0, float roughness, float nv) {
  vec2 integrals = brdf_integrals(clamp(nv, 1e-4, 1.0), roughness).xy;
  return (f0 * integrals.x + integrals.y) * multiple_scattering(min(f0, 1.0), 1.0, integrals);
}
