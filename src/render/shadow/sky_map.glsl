// The map of how much of the sky the ground sees. Its texels are finest under the scene, and grow outward.

/// In GroundPlane::size, the map reaches this far from the centre.
const float sky_map_reach = 4.0;
const float sky_map_bend = 2.0;
const float sky_map_edge = sky_map_reach / (sky_map_reach + sky_map_bend);

/// In texels.
vec2 onto_sky_map(vec2 point) { return (point / (abs(point) + sky_map_bend) / sky_map_edge + 1.0) * (0.5 * sky_map_size); }

vec2 off_sky_map(vec2 texels) {
  vec2 bent = (texels / (0.5 * sky_map_size) - 1.0) * sky_map_edge;
  return bent * sky_map_bend / (1.0 - abs(bent));
}

float load_sky_map(uint64_t map, ivec2 texel) {
  texel = clamp(texel, 0, sky_map_size - 1);
  return ConstFloats(map).at[texel.y * sky_map_size + texel.x];
}
