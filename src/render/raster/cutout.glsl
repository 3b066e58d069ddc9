// The alpha test, at each sample, so that the edges of leaves and fences are antialiased too.
#include "render/world/texture.glsl"
#include "render/world/triangle.glsl"

/// Those of `samples` at which the triangle has no hole. `corner` is the pixel's, from the picture's centre.
uint cut_out(uint id, vec2 corner, uint samples) {
  Instance instance = P.world.instances.at[instance_of(id)];
  Geometry geometry = P.world.geometries.at[instance.geometry];
  Material material = P.world.materials.at[instance.material];
  Triangle t = load_triangle(instance, geometry, index_in(instance, id));
  vec2 centre = centroid_of(samples);
  Weights weights = weights_at(screen_plane(t.clip), corner + centre);
  float alpha = material.base_color.a * interpolate_color(geometry, t.vertices, weights.at).a;
  if (material.texture_count == 0 || P.world.textures.at[material.first_texture].slot != slot_base_color) {
    return alpha >= material.alpha_cutoff ? samples : 0;
  }

  mat3x2 uv = interpolate_uv(geometry, t.vertices, P.world.textures.at[material.first_texture].uv_set, weights);
  const float spacing = SAMPLES == 1 ? 1.0 : 0.5;
  uint left = samples;
  do {
    int s = findLSB(left);
    vec2 at = uv * vec3(1, vec2(sample_offset(s)) / 8.0 - centre);
    float level;
    float texel = sample_texture(material.first_texture, mat3x2(at, uv[1] * spacing, uv[2] * spacing), level).a;
    if (alpha * texel < material.alpha_cutoff) samples &= ~(1u << s);
  } while ((left &= left - 1) != 0);
  return samples;
}
