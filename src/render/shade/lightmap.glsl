// Reads a surface's baked light. The kernel's parameters must have `world`. BAKED is set if the scene has a bake.

/// What the bake knows of a place. Without one, nothing is nearby and nothing is blocked.
struct Baked {
  bool found;
  vec3 irradiance;
  vec3 nearby;  // The part of it that surfaces emitted or reflected.
  vec4 lamps;   // For each channel, the share of its lamps' light that arrives.
  vec3 gradient;
  float open;  // The share of the sky that shows.
  vec3 normal;
};

const Baked not_baked = Baked(false, vec3(0), vec3(0), vec4(1), vec3(0), 1.0, vec3(0));

void add_baked_texel(inout Baked baked, ivec2 texel, float weight) {
  uint index = 2 * uint(texel.y * P.world.lightmap.size.x + texel.x);
  ivec4 words = ivec4(unpackUint2x32(P.world.lightmap.texels.at[index]), unpackUint2x32(P.world.lightmap.texels.at[index + 1]));
  baked.irradiance += unpack_rgb9e5(words.x) * (weight * P.world.lightmap.scale);
  baked.nearby += unpack_rgb9e5(words.y) * (weight * P.world.lightmap.scale);
  baked.lamps += vec4(ivec4(words.z) >> ivec4(0, 8, 16, 24) & 255) * (weight / 255.0);
  baked.gradient += vec3(ivec3(words.w) << ivec3(24, 16, 8) >> 24) * (weight / lightmap_tilt_steps);
  baked.open += float(words.w >> 24 & 255) * (weight / 255.0);
}

/// `triangle` counts within the instance, and `normal` is of the side that is seen.
Baked baked_at(uint instance, uint triangle, bool front, vec3 weights, vec3 normal) {
  uint first = P.world.lightmap.patches.at[2 * instance + uint(!front)];
  if (first == not_in_bake) return not_baked;
  // Beyond the triangle lies another chart.
  weights = max(weights, 0.0);
  vec2 position = vec2(0);
  [[unroll]] for (uint i = 0; i < 3; ++i) {
    int corner = int(P.world.lightmap.corners.at[3 * (first + triangle) + i]);
    position += vec2(ivec2(corner, corner >> 16) & 65535) * weights[i];
  }
  position /= (weights.x + weights.y + weights.z) * lightmap_corner_steps;
  ivec2 last = P.world.lightmap.size - 1, low = clamp(floor_to_int(position), ivec2(0), last), high = min(low + 1, last);
  // Rounding must not let in a trace of a far brighter chart next door.
  vec2 f = clamp((position - vec2(low) - 0.5) * 1.004 + 0.5, 0.0, 1.0);

  Baked baked = Baked(true, vec3(0), vec3(0), vec4(0), vec3(0), 0.0, normal);
  add_baked_texel(baked, low, (1.0 - f.x) * (1.0 - f.y));
  add_baked_texel(baked, ivec2(high.x, low.y), f.x * (1.0 - f.y));
  add_baked_texel(baked, ivec2(low.x, high.y), (1.0 - f.x) * f.y);
  add_baked_texel(baked, high, f.x * f.y);
  return baked;
}

/// How much more irradiance a normal gets that a normal map has tilted.
float tilt_gain(Baked baked, vec3 normal) { return max(1.0 + dot(baked.gradient, normal - baked.normal), 0.0); }

/// The sky's reflection, as far as the sky shows, and for the rest the surroundings as one even glow.
vec3 baked_reflection(Baked baked, vec3 sky) { return sky * baked.open + baked.nearby / PI; }

/// How much of a light is left to add: of its diffuse light, and of its highlights.
vec2 unbaked_shares(Baked baked, uint light) {
  uint channel = P.world.lightmap.lamps.at[light];
  if (!baked.found || channel == not_in_bake) return vec2(1);
  return vec2(0, dot(baked.lamps, vec4(equal(uvec4(channel), uvec4(0, 1, 2, 3)))));
}
