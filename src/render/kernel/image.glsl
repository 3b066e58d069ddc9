// Images are plain buffers filtered in arithmetic, so no device's texture unit has a say in a pixel.
#include "render/kernel/kernel.glsl"

/// The same image with a format known at compile time, which leaves one branch of each function below.
Image with_format(Image image, uint format) { return Image(image.address, image.size, format, 0); }

/// `pixel` must lie inside the image.
vec4 load_pixel(Image image, ivec2 pixel) {
  uint i = uint(pixel.y * image.size.x + pixel.x);
  Uints words = Uints(image.address);
  Longs longs = Longs(image.address);
  if (image.format == format_r32f) return vec4(uintBitsToFloat(words.at[i]), 0, 0, 1);
  if (image.format == format_rg32f) return vec4(unpack_floats(longs.at[i]), 0, 1);
  if (image.format == format_rgba8) return unpackUnorm4x8(words.at[i]);
  if (image.format == format_rgba16f) return unpack_halves(longs.at[i]);
  return vec4(unpack_floats(longs.at[2 * i]), unpack_floats(longs.at[2 * i + 1]));
}

uint pack_rgba8(vec4 value) {
  value = clamp(mix(value, vec4(0), isnan(value)), 0.0, 1.0) * 255.0;
  uvec4 bytes = uvec4(round_to_int(value.rg), round_to_int(value.ba));
  return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

void store_pixel(Image image, ivec2 pixel, vec4 value) {
  uint i = uint(pixel.y * image.size.x + pixel.x);
  Uints words = Uints(image.address);
  Longs longs = Longs(image.address);
  if (image.format == format_r32f) {
    words.at[i] = floatBitsToUint(value.x);
  } else if (image.format == format_rg32f) {
    longs.at[i] = pack_floats(value.xy);
  } else if (image.format == format_rgba8) {
    words.at[i] = pack_rgba8(value);
  } else if (image.format == format_rgba16f) {
    // A bright highlight stays finite.
    bvec4 keep = bvec4(uvec4(isnan(value)) | uvec4(isinf(value)));
    longs.at[i] = pack_halves(mix(clamp(value, -65504.0, 65504.0), value, keep));
  } else {
    longs.at[2 * i] = pack_floats(value.xy);
    longs.at[2 * i + 1] = pack_floats(value.zw);
  }
}

vec4 load_clamped(Image image, ivec2 pixel) { return load_pixel(image, clamp(pixel, ivec2(0), image.size - 1)); }

/// Bilinear, clamped to the edge. Weights have 8 bits, as in hardware: a pixel's centre gives exactly that pixel.
vec4 sample_image(Image image, vec2 uv) {
  vec2 position = roundEven(clamp(uv, 0.0, 1.0) * vec2(image.size) * 256.0) / 256.0 - 0.5;
  ivec2 corner = floor_to_int(position);
  vec2 f = fract(position);
  vec4 sum = load_clamped(image, corner) * ((1.0 - f.x) * (1.0 - f.y));
  // A texel with no weight is not read: it may be infinite.
  if (f.x > 0.0) sum += load_clamped(image, corner + ivec2(1, 0)) * (f.x * (1.0 - f.y));
  if (f.y > 0.0) sum += load_clamped(image, corner + ivec2(0, 1)) * ((1.0 - f.x) * f.y);
  if (f.x * f.y > 0.0) sum += load_clamped(image, corner + 1) * (f.x * f.y);
  return sum;
}
