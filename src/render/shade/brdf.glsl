// The terms of glTF's material model. `alpha` is roughness squared.

/// Schlick 1994.
vec3 f_schlick(vec3 f0, float f90, float cosine) {
  float x = 1.0 - cosine;
  return f0 + (f90 - f0) * (square(x * x) * x);
}

/// Trowbridge and Reitz 1975. Takes the sine squared from a cross product, which keeps small highlights smooth.
float d_ggx(vec3 n, vec3 h, float alpha) {
  vec3 sine = cross(n, h);
  return square(alpha / (dot(sine, sine) + square(dot(n, h) * alpha))) / PI;
}

/// Height-correlated Smith masking over 4 n.l n.v (Heitz 2014).
float v_smith_ggx(float nl, float nv, float alpha) {
  float a2 = alpha * alpha;
  return 0.5 / max(nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2), 1e-7);
}

/// Both terms for a lobe stretched along x (Burley 2012); the vectors are in the surface's frame.
float dv_ggx_anisotropic(vec3 l, vec3 v, vec3 h, vec2 alpha) {
  vec3 slope = vec3(h.xy / alpha, h.z);
  float d = 1.0 / (PI * alpha.x * alpha.y * square(dot(slope, slope)));
  return d * 0.5 / max(l.z * length(v * vec3(alpha, 1)) + v.z * length(l * vec3(alpha, 1)), 1e-7);
}

/// Estevez and Kulla 2017.
float d_charlie(float nh, float alpha) {
  return (2.0 + 1.0 / alpha) * pow(max(1.0 - nh * nh, 1e-7), 0.5 / alpha) / (2.0 * PI);
}

/// The same paper's fit of its shadowing term.
float charlie_fit(float x, float alpha) {
  float t = square(1.0 - alpha);
  return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * pow(max(x, 1e-6), mix(0.19823, 0.16801, t))) +
         mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float charlie_lambda(float cosine, float alpha) {
  return exp(cosine < 0.5 ? charlie_fit(cosine, alpha) : 2.0 * charlie_fit(0.5, alpha) - charlie_fit(1.0 - cosine, alpha));
}

float v_charlie(float nl, float nv, float alpha) {
  return saturate(1.0 / max((1.0 + charlie_lambda(nv, alpha) + charlie_lambda(nl, alpha)) * 4.0 * nv * nl, 1e-7));
}

/// The split sum's scale of f0 and of f90 (Karis 2013), and the sheen lobe's albedo. See scene/lighting/brdf_table.hpp.
vec3 brdf_integrals(float nv, float roughness) {
  vec2 position = clamp(vec2(sqrt(nv), roughness) * 31.0, 0.0, 30.9999);
  ivec2 corner = clamp(floor_to_int(position), 0, 30);
  vec2 f = position - vec2(corner);
  vec3 entries[4];
  [[unroll]] for (int i = 0; i < 4; ++i) {
    uint64_t entry;
    GATHER(uint64_t, entry, first, corner.y * 32 + corner.x, 30 * 32 + 30, ConstLongs(uint64_t(P.brdf_table) + 8 * uint64_t(first)).at[i / 2 * 32 + i % 2])
    ivec2 words = ivec2(unpackUint2x32(entry));
    entries[i] = vec3(ivec3(words.x, words.x >> 16, words.y) & 65535);
  }
  return mix(mix(entries[0], entries[1], f.x), mix(entries[2], entries[3], f.x), f.y) * (1.0 / 65535.0);
}

/// What multiple scattering multiplies a GGX lobe by (Fdez-Aguera 2019). With it a white metal loses no energy.
vec3 multiple_scattering(vec3 f0, float f90, vec2 integrals) {
  vec3 average_fresnel = f0 + (f90 - f0) * (1.0 / 21.0);
  return 1.0 / (1.0 - average_fresnel * (1.0 - integrals.x - integrals.y));
}

float ior_to_f0(float ior, float outside) { return square((ior - outside) / (ior + outside)); }
