// Material textures: anisotropic trilinear filtering in arithmetic, the same on every device.

const float max_anisotropy = 8.0;

/// The sRGB curve's upper part as a polynomial, within 0.04 of a code value.
vec3 decode_srgb(vec3 c) {
  vec3 curve = ((((0.0726315307 * c - 0.273070107) * c + 0.638980167) * c + 0.529027962) * c + 0.0314639211) * c +
               0.000966527435;
  return mix(curve, c / 12.92, lessThan(c, vec3(0.04)));
}

/// Colour is decoded before it is filtered, as glTF asks.
vec4 load_texel(ConstUints texels, int index, bool srgb) {
  int bits = int(texels.at[uint(index)]);
  vec4 texel = vec4(ivec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255) * (1.0 / 255.0);
  if (srgb) texel.rgb = decode_srgb(texel.rgb);
  return texel;
}

vec4 bilinear(Texture map, int first_texel, ivec2 size, vec2 uv, bool nearest) {
  bvec2 repeats = equal(map.wrap, uvec2(wrap_repeat));
  vec2 unrepeated = mix(uv, 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0), equal(map.wrap, uvec2(wrap_mirror)));
  vec2 position = clamp(mix(unrepeated, fract(uv), repeats), 0.0, 1.0) * vec2(size) - 0.5;
  vec2 corner = floor(position);
  vec2 f = nearest ? step(0.5, position - corner) : position - corner;
  ivec2 last = size - 1;
  ivec2 low = clamp(ivec2(corner), ivec2(-1), last), high = low + 1;
  low = mix(low, mix(ivec2(0), last, repeats), lessThan(low, ivec2(0)));
  high = mix(high, mix(last, ivec2(0), repeats), greaterThan(high, last));

  bool srgb = (map.flags & texture_srgb) != 0;
  int top = first_texel + low.y * size.x, bottom = first_texel + high.y * size.x;
  vec4 upper = load_texel(map.texels, top + low.x, srgb), lower = load_texel(map.texels, bottom + low.x, srgb);
  upper += (load_texel(map.texels, top + high.x, srgb) - upper) * f.x;
  lower += (load_texel(map.texels, bottom + high.x, srgb) - lower) * f.x;
  return upper + (lower - upper) * f.y;
}

/// `uv` is as interpolate_uv() gives it. Probes are spread along the pixel's footprint, on the two levels that match
/// its width; the coarser level's texels are twice as long, so it needs half as many.
vec4 sample_texture(uint index, mat3x2 uv, out float level) {
  Texture map = P.world.textures.at[index];
  uv = mat2(map.u_axis, map.v_axis) * uv;
  uv[0] += map.offset;

  vec2 dx = uv[1] * vec2(map.size), dy = uv[2] * vec2(map.size);
  vec2 long_axis = dot(dx, dx) > dot(dy, dy) ? uv[1] : uv[2];
  float len = clamp(sqrt(max(dot(dx, dx), dot(dy, dy))), 1e-6, 1e6);
  bool nearest = (map.flags & (len > 1.0 ? texture_min_nearest : texture_mag_nearest)) != 0;
  float width = nearest || map.last_level == 0 ? len : max(abs(dx.x * dy.y - dx.y * dy.x) / len, len / max_anisotropy);
  level = clamp(log2(width), 0.0, float(map.last_level));
  if ((map.flags & texture_mip_nearest) != 0) level = floor(level + 0.5);

  float stretch = nearest || map.last_level == 0 ? 1.0 : min(len / max(width, 1.0), max_anisotropy);
  long_axis *= 1.0 - 1.0 / max(stretch, 1.0);
  int current = int(level);
  float coarse_share = level - float(current);
  float probes = max(floor(stretch + 0.5), 1.0), share = 1.0 - coarse_share, probe = 0.0;
  vec4 sum = vec4(0);
  for (;;) {
    int first_texel = int(P.world.textures.at[index].level_offsets[current]);
    vec2 offset = long_axis * ((probe - 0.5 * (probes - 1.0)) / max(probes - 1.0, 1.0));
    sum += bilinear(map, first_texel, max(map.size >> current, 1), uv[0] + offset, nearest) * (share / probes);
    probe += 1.0;
    bool level_done = probe >= probes;
    if (level_done && coarse_share == 0.0) break;
    if (level_done) {
      share = coarse_share;
      coarse_share = probe = 0.0;
      probes = ceil(0.5 * probes);
      long_axis *= 0.5;
      ++current;
    }
  }
  return sum;
}
