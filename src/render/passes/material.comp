// A geometry or draw pass. A thread per pixel runs the material on its fragments, back to front.
//   TEST_SCENE  drops those behind the scene's opaque surfaces.
//   TEST_EQUAL  drops those that do not lie in the plane of the nearest.
//   OVERLAPS    counts, for each node, the pixels where it is one of several fragments.
//   HOLES       is set if an alpha test may have left fragments that cover no sample.
//   GEOMETRY and MATERIAL are set if the material reads those parts of its Surface.
#include "render/passes/program.glsl"
#include "render/raster/samples.glsl"
#include "render/shade/surface.glsl"

#ifdef SURFACE_SHADOWS
#include "render/shadow/fragment_shadow.glsl"

vec3 shadow_lookup(Surface s) {
  Lookup lookup = shadow_from(MAPS.sun);
  bool faces = dot(shaded_point.smooth_normal, toward(MAPS.lights.at[MAPS.sun], shaded_point.from_eye)) > 0.0;
  return vec3(faces ? lookup.visibility : 0.0, lookup.absent ? 2 : 1, first_cell(name_of(0, lookup.site)));
}
#else
vec3 shadow_lookup(Surface s) { return vec3(1, 0, 0); }
#endif

vec4 fragment(Surface s);

#ifdef SURROUNDINGS
/// What @scene.specular holds.
vec4 tripod_specular_albedo(Surface s, float metallic) {
  float nv = dot(s.normal, s.view);
  vec3 dielectric = s.specular * specular_albedo(min(ior_to_f0(s.ior, 1.0) * s.specular_color, 1.0), s.roughness, nv);
  vec3 metal = specular_albedo(s.base_color.rgb, s.roughness, nv);
  return vec4(s.lit ? mix(dielectric, metal, metallic) * s.occlusion : vec3(0), 1);
}
#endif

/// Surfaces closer than this, relative to their distance, are one: some 200 roundings of a float, and a fifth of a
/// millimetre at ten metres.
const float depth_tolerance = 2e-5;

vec4 values[max_outputs][SAMPLES];
Surface front;

uvec2 span_at(ivec2 pixel) { return unpackUint2x32(P.fragments.spans.at[span_index(pixel, P.window.size)]); }
float key_of(uint index) { return unpack_floats(P.fragments.keys.at[index]).y; }
uint samples_at(uint index) { return SAMPLES == 1 && HOLES == 0 ? 1 : samples_of(P.fragments.places.at[index]); }

Surface surface_of(uint index, ivec2 pixel) {
  return surface_at(id_of(P.fragments.keys.at[index]), pixel, centroid_of(SAMPLES == 1 ? 1 : samples_at(index)));
}

bool coplanar(Surface s) {
  return length(cross(s.geometric_normal, front.geometric_normal)) < 0.01 &&
         abs(dot(s.from_eye - front.from_eye, front.geometric_normal)) <= depth_tolerance * length(front.from_eye);
}

/// Whether the two nearest fragments of a pixel of the window are at one depth.
bool is_tied(ivec2 pixel) {
  uvec2 span = span_at(clamp(pixel, ivec2(0), P.window.size - 1));
  if (span.y < 2) return false;
  return key_of(span.x + 1) >= key_of(span.x) * (1.0 - 2.0 * depth_tolerance);
}

/// Faces that meet at a T-junction overlap by a sliver once their corners are snapped. A true overlap has an area.
bool only_abuts(Surface s) {
  if (max(s.edge_distance, front.edge_distance) > 2.0 / subpixels) return false;
  uint tied = 0;
  int side = 0;
  [[dont_unroll]] do {
    ivec2 step = (side < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (side % 2 * 2 - 1);
    tied |= uint(is_tied(s.pixel - P.window.origin + step)) << side / 2;
  } while (++side < 4);
  return tied != 3;
}

/// The scene's depth was taken at its own pixel's centre, so a sloping surface may also pass by its depth there.
bool hidden_by_scene(uint index, Surface s) {
  vec2 scale = vec2(P.scene_depth.size) / (2.0 * P.camera.half_size);
  vec2 texel = floor((vec2(s.pixel) + 0.5) * scale);
  float limit = load_clamped(with_format(P.scene_depth, format_r32f), round_to_int(texel)).x * (1.0 + depth_tolerance);
  if (s.depth <= limit) return false;
  return surface_at(id_of(P.fragments.keys.at[index]), s.pixel, (texel + 0.5) / scale - vec2(s.pixel)).depth > limit;
}

/// The part of a pixel's list that starts at its nearest fragment, and may lie in the plane of that.
uvec2 front_span(uvec2 span) {
  uint first = span.x, end = span.x + span.y;
#if HOLES
  if (samples_at(first) == 0) do ++first; while (first < end && samples_at(first) == 0);
#endif
  if (first + 1 >= end) return uvec2(first, end - first);
  float least = key_of(first) * (1.0 - front_tolerance);
  uint last = first;
  do ++last; while (last < end && key_of(last) >= least);
  return uvec2(first, last - first);
}

uint node_of(uint index) { return P.world.instances.at[instance_of(id_of(P.fragments.keys.at[index]))].node; }

/// `passed` has a bit for each of the pixel's nearest 32 fragments.
void count_overlaps(uint first, uint passed) {
  for (uint left = passed; left != 0; left &= left - 1) {
    uint node = node_of(first + findLSB(left));
    bool last_of_node = true;
    for (uint rest = left & (left - 1); rest != 0; rest &= rest - 1) last_of_node = last_of_node && node_of(first + findLSB(rest)) != node;
    if (last_of_node) atomicAdd(P.overlaps.at[node], 1);
  }
}

/// Returns whether the fragment passed the depth test and was kept.
bool run_fragment(uint index, ivec2 pixel, bool nearest) {
  uint samples = samples_at(index);
  if (samples == 0) return false;
  Surface s;
  if (GEOMETRY != 0 || TEST_SCENE != 0 || (TEST_EQUAL != 0 && !nearest)) s = surface_of(index, pixel);
#if TEST_EQUAL
  if (!nearest && (!coplanar(s) || only_abuts(s))) return false;
#elif TEST_SCENE
  if (hidden_by_scene(index, s)) return false;
#endif
#ifdef SURFACE_SHADOWS
  receive_shadows(s, index);
#endif
#if MATERIAL
  add_material(s);
#endif
  begin_fragment();
  vec4 result = fragment(s);
  if (discarded) return false;
  FOR_EACH_OUTPUT(i) FOR_EACH_SAMPLE(k) values[i][k] = covers(samples, k) ? blend(i, result, values[i][k]) : values[i][k];
  return true;
}

void run_pixel(ivec2 pixel, uvec2 span) {
  FOR_EACH_OUTPUT(i) {
    vec4 before = load_output(i, pixel);
    FOR_EACH_SAMPLE(k) values[i][k] = before;
  }
#if TEST_EQUAL
  if (span.y > 0) span = front_span(span);
  if (span.y > 1) front = surface_of(span.x, pixel);
#endif
  uint passed = 0;
  uint left = span.y;
  if (left > 0) do {
    --left;
    if (run_fragment(span.x + left, pixel, left == 0) && left < 32) passed |= 1u << left;
  } while (left > 0);
#if OVERLAPS
  if (bitCount(passed) > 1) count_overlaps(span.x, passed);
#endif
  FOR_EACH_OUTPUT(i) {
#if SAMPLES == 4
    precise vec4 mean = 0.25 * ((values[i][0] + values[i][1]) + (values[i][2] + values[i][3]));
    values[i][0] = mean;
#endif
    store_pixel(output_image(i), pixel, values[i][0]);
  }
}

void main() {
  start();
  FOR_EACH_ITEM(index, block_order_count(P.window.size)) {
    ivec2 pixel = block_order_tile(first_, P.window.size) + (ivec2(index, index >> 3) & 7);
    if (all(lessThan(pixel, P.window.size))) run_pixel(P.window.origin + pixel, span_at(pixel));
  }
  count_lookups();
}

#include "render/trace/rays.glsl"
