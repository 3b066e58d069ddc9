// Thin-film interference (Belcour and Barla 2017), as KHR_materials_iridescence specifies it.
#include "render/shade/brdf.glsl"

/// The eye's response, in linear sRGB, to light whose paths differ by `nanometres`: Gaussian fits of the Fourier
/// transforms of the CIE colour matching functions.
vec3 spectral_response(float nanometres, vec3 shift) {
  float phase = 2.0 * PI * nanometres * 1e-9;
  const vec3 height = vec3(5.4856e-13, 4.4201e-13, 5.2481e-13);
  const vec3 centre = vec3(1.6810e6, 1.7953e6, 2.2084e6);
  const vec3 variance = vec3(4.3278e9, 9.3046e9, 6.6121e9);
  vec3 xyz = height * sqrt(2.0 * PI * variance) * cos(centre * phase + shift) * exp(-phase * phase * variance);
  xyz.x += 9.7470e-14 * sqrt(2.0 * PI * 4.5282e9) * cos(2.2399e6 * phase + shift.x) * exp(-4.5282e9 * phase * phase);
  const mat3 xyz_to_srgb = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
  return xyz_to_srgb * xyz / 1.0685e-7;
}

/// The reflectance of a film in air over a base of reflectance `f0`.
vec3 f_thin_film(float cosine, float film_ior, float nanometres, vec3 f0) {
  // A film that thins to nothing has no effect.
  film_ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, nanometres));
  float inner_cosine = sqrt(max(1.0 - (1.0 - cosine * cosine) / square(film_ior), 0.0));
  vec3 root = sqrt(clamp(f0, 0.0, 0.9999));
  vec3 base_ior = (1.0 + root) / (1.0 - root);
  vec3 contrast = (base_ior - film_ior) / (base_ior + film_ior);

  float top = f_schlick(vec3(ior_to_f0(film_ior, 1.0)), 1.0, cosine).x;
  vec3 bottom = f_schlick(contrast * contrast, 1.0, inner_cosine);
  vec3 shift = PI + PI * vec3(lessThan(base_ior, vec3(film_ior)));
  vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
  vec3 returned = square(1.0 - top) * bottom / (1.0 - round_trip);

  vec3 reflectance = top + returned;
  vec3 amplitude = returned - (1.0 - top);
  float path = 2.0 * film_ior * nanometres * inner_cosine;
  [[unroll]] for (int order = 1; order <= 2; ++order) {
    amplitude *= sqrt(round_trip);
    reflectance += 2.0 * amplitude * spectral_response(order * path, order * shift);
  }
  return clamp(reflectance, 0.0, 1.0);
}
