// Real spherical harmonics of degrees 1 to 3, with the Condon-Shortley phase, each degree from its lowest order up.

float[15] harmonic_basis(vec3 d) {
  float xx = d.x * d.x, yy = d.y * d.y, zz = d.z * d.z;
  return float[15](-0.48860251 * d.y, 0.48860251 * d.z, -0.48860251 * d.x,
                   1.09254843 * d.x * d.y, -1.09254843 * d.y * d.z, 0.31539157 * (3.0 * zz - 1.0), -1.09254843 * d.x * d.z,
                   0.54627422 * (xx - yy),
                   -0.59004359 * d.y * (3.0 * xx - yy), 2.89061144 * d.x * d.y * d.z, -0.45704580 * d.y * (5.0 * zz - 1.0),
                   0.37317633 * d.z * (5.0 * zz - 3.0), -0.45704580 * d.x * (5.0 * zz - 1.0), 1.44530572 * d.z * (xx - yy),
                   -0.59004359 * d.x * (xx - 3.0 * yy));
}

/// What a splat's colour gains when it is seen along `direction`, as a share of the coefficients' range.
vec3 harmonic_color(Cloud cloud, uint vertex, vec3 direction) {
  float basis[15] = harmonic_basis(direction);
  uint longs = 3u << cloud.degree >> 1;
  vec3 sum = vec3(0);
  [[unroll]] for (int degree = 1; degree <= 3; ++degree) {
    if (cloud.degree >= degree) {
      [[unroll]] for (int i = degree == 1 ? 0 : 3 << degree >> 2; i < 3 << degree >> 1; ++i) {
        ivec2 words = ivec2(unpackUint2x32(cloud.harmonics.at[vertex * longs + i]));
        vec4 four = vec4(ivec4(words.x << 16, words.x, words.y << 16, words.y) >> 16);
        [[unroll]] for (int k = 0; k < 4; ++k) sum[(4 * i + k) % 3] += 4 * i + k < 45 ? four[k] * basis[min((4 * i + k) / 3, 14)] : 0.0;
      }
    }
  }
  return sum / 32767.0;
}
