// The alpha test. Alpha's slope carries it to each sample, so that the edges of leaves and fences are antialiased too.
#include "render/world/texture.glsl"
#include "render/world/triangle.glsl"

/// A texture's alpha, and its change over one pixel in x and in y.
vec3 sample_alpha(uint group, mat3x2 uv) {
  Footprint footprint = footprint_of(group, uv);
  vec3 sum = vec3(0);
  do {
    Tap tap = next_tap(footprint);
    vec4 a = vec4(load_texels(group, slot_alpha, tap, true) >> 24 & 255);
    vec2 slope = mix(a.yz - a.xx, a.ww - a.zy, tap.fraction.yx) * tap.size;
    sum += vec3(dot(a, tap.weights), slope * (footprint.nearest ? 0.0 : tap.weight));
  } while (footprint.more);
  return vec3(sum.x, dot(sum.yz, footprint.uv[1]), dot(sum.yz, footprint.uv[2])) * (1.0 / 255.0);
}

/// Those of `samples` at which the triangle has no hole. `corner` is the pixel's, from the picture's centre.
uint cut_out(uint id, vec2 corner, uint samples) {
  Instance instance = P.world.instances.at[instance_of(id)];
  Geometry geometry = P.world.geometries.at[instance.geometry];
  Material material = P.world.materials.at[instance.material];
  Triangle t = load_triangle(instance, geometry, index_in(instance, id), false);
  vec2 centre = centroid_of(samples);
  Weights weights = weights_at(screen_plane(t.clip), corner + centre);
  vec3 alpha = vec3(1, 0, 0);
  if (material.alpha_group != no_group) {
    uint set = P.world.texture_groups.at[material.alpha_group].uv_set;
    alpha = sample_alpha(material.alpha_group, interpolate_uv(geometry, t.vertices, set, weights, false));
  }
  float factor = material.base_color.a * interpolate_color(geometry, t.vertices, weights.at).a;
#ifdef VIEWS
  // Depth has no shades, so a blended surface is there where it is more opaque than not.
  if ((material.flags & material_blended) != 0) material.alpha_cutoff = 0.5;
#endif
  FOR_EACH_SAMPLE(s) {
    float at_sample = factor * saturate(dot(alpha, vec3(1, vec2(sample_offset(s)) / 8.0 - centre)));
    // Filtering a wholly opaque texture can fall a rounding short of 1.
    samples &= at_sample + 1e-6 >= material.alpha_cutoff ? ~0u : ~(1u << s);
  }
  return samples;
}
