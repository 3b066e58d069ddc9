vec3 linear_to_srgb(vec3 c) {
  return mix(1.055 * pow(max(c, 0.0031308), vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}

vec3 srgb_to_linear(vec3 c) {
  return mix(pow((max(c, 0.04045) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

/// A bright colour that differs clearly between neighbouring ids; black for 0.
vec3 id_color(uint id) {
  vec3 phase = vec3((id * uvec3(2654435769u, 3242174889u, 2447445414u)) >> 8) / 16777216.0;
  vec3 hue = clamp(abs(fract(phase.x + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
  return id == 0 ? vec3(0) : mix(vec3(1), hue, 0.5 + 0.45 * phase.y) * (1.0 - 0.4 * phase.z);
}
