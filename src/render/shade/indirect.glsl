// Lets lighting passes change the light that reaches each lobe from the surroundings. It follows `Incoming`.
#ifdef LIGHTING
struct Indirect {
  vec3 diffuse;
  vec3 specular;
};

void start();
void tripod_lighting(Surface s, inout Indirect light);

/// For a lobe about its own normal. The passes come before the material's occlusion, which is then put back.
Indirect changed_light(Surface s, vec3 normal, float roughness, vec3 diffuse, vec3 specular) {
  float occlusion = s.occlusion, undone = 1.0 / max(occlusion, 1e-20);
  Indirect light = Indirect(diffuse * undone, specular * undone);
  s.normal = normal;
  s.roughness = roughness;
  tripod_lighting(s, light);
  return Indirect(light.diffuse * occlusion, light.specular * occlusion);
}

void apply_lighting_passes(Surface s, Base b, inout Incoming light) {
#if DIFFUSE_TRANSMISSION
  if (s.diffuse_transmission > 0.0) light.from_behind = changed_light(s, -s.normal, 1.0, light.from_behind, light.from_behind).diffuse;
#endif
#if SHEEN
  if (max3(s.sheen_color) * b.sheen_albedo > 0.0) {
    light.sheen = changed_light(s, s.normal, 1.0, light.diffuse, light.sheen / b.sheen_albedo).specular * b.sheen_albedo;
  }
#endif
#if CLEARCOAT
  if (s.clearcoat > 0.0) light.clearcoat = changed_light(s, s.clearcoat_normal, s.clearcoat_roughness, light.diffuse, light.clearcoat).specular;
#endif
  Indirect base = changed_light(s, s.normal, s.roughness, light.diffuse, light.specular);
  light.diffuse = base.diffuse;
  light.specular = base.specular;
}
#endif
