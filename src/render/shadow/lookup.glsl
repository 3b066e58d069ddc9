// How much of a light reaches a point. A kernel that looks anything up ends with count_lookups().
#include "render/shadow/site.glsl"

const uint no_slot = ~0u;

/// The filter's radius, in the texel widths that were wanted. It is the same on both sides of a change of level.
const float filter_radius = 4.0;
const int filter_pairs = 5;
/// A surface counts as at least this far from edge-on to the light, as a cosine.
const float least_facing = 0.02;
/// The share of the light that is taken for a leak, right under a caster.
const float leak = 1.0 / 3.0;

uvec2 lookup_counts = uvec2(0);  // Answered and absent.

struct Lookup {
  float visibility;
  Site site;    // That answered.
  bool absent;  // The page that was wanted did not exist.
};

uint slot_of(uvec2 name) {
  ConstLongs table = MAPS.table;
  uint cell = first_cell(name), mask = MAPS.table_mask;
  uvec2 entry;
  bool other;
  do {
    entry = unpackUint2x32(table.at[cell++ & mask]);
    other = uvec2(entry.x, entry.y & ((1u << name_slot_shift) - 1)) != name;
  } while (other && entry.y != 0);
  return other ? no_slot : entry.y >> name_slot_shift;
}

/// Moves the lookup's site to the finest page there is over it, and returns that page's slot.
uint find_page(uint index, ShadowLight light, inout Lookup lookup) {
  uint slot;
  bool coarser;
  do {
    slot = slot_of(name_of(index, lookup.site));
    lookup.absent = lookup.absent || slot == no_slot;
    coarser = slot == no_slot && lookup.site.level < light.last_level;
    if (coarser) {
      vec2 eye = unpack_floats(light.eye_in_page.at[++lookup.site.level]);
      lookup.site.page = (lookup.site.page + ivec2(greaterThanEqual(eye, vec2(0.5)))) >> 1;
    }
  } while (coarser);
  lookup_counts += uvec2(!lookup.absent, lookup.absent);
  return slot;
}

vec2 in_texels(ShadowLight light, Site site, vec2 place) {
  return (in_pages(light, site.level, place) - vec2(site.page)) * page_interior + page_border;
}

/// A surface as a page sees it. Lengths along the light are in depth keys.
struct Receiver {
  vec2 at;      // In texels.
  float key;
  vec2 slope;   // Of the key, per texel.
  float texel;  // How long a texel is wide.
  float radius;
};

/// Percentage-closer filtering (Reeves et al. 1987), two texels a load. Each is compared with the receiver's own plane
/// (Isidoro 2006), raised into a shallow cone so that a hollow does not shade itself. Where a wall meets a ceiling, the wall's
/// plane runs on through the ceiling and finds light above it. So where the casters are hardly higher than that plane
/// gets, the faintest light is cut off (as Lauritzen 2007 does for variance maps).
float filter_page(uint slot, Receiver r) {
  vec2 at = clamp(r.at, filter_radius, page_size - filter_radius), corner = floor(at - r.radius + 0.5);
  corner.x = 2.0 * floor(0.5 * corner.x);
  // From here on, depth is in texel widths.
  float key = r.key + dot(r.slope, at - r.at), sharpness = 1.0 / r.texel;
  vec2 slope = r.slope * sharpness, cone = 0.3 + 0.15 * abs(slope), offset = corner + 0.5 - at;
  vec2 weights[filter_pairs], rises[filter_pairs];
  [[unroll]] for (int i = 0; i < filter_pairs; ++i) {
    vec2 x = offset.x + vec2(2 * i, 2 * i + 1), bell = max(square(r.radius) - x * x, 0.0);
    weights[i] = bell * bell;
    rises[i] = slope.x * x + cone.x * abs(x) + 1.0;
  }
  ConstLongs pairs = ConstLongs(MAPS.depths);
  ivec2 first = round_to_int(corner);
  uint pair = (slot * page_texels + uint(first.y * page_size + first.x)) / 2;
  // Light and shade are summed apart, so that where either is missing the other is exactly all.
  // The third sum is of the shade times its caster's height.
  vec3 sums = vec3(0);
  float y = offset.y;
  do {
    float weight = square(square(r.radius) - y * y), rise = slope.y * y + cone.y * abs(y);
    vec3 row = vec3(0);
    [[unroll]] for (int i = 0; i < filter_pairs; ++i) {
      if (i < 2 || weights[i].x > 0.0) {
        vec2 heights = (unpack_floats(pairs.at[pair + i]) - key) * sharpness;
        vec2 open = clamp(rises[i] + rise - heights, 0.0, 1.0);
        precise vec2 shut = 1.0 - open;
        vec2 shade = shut * weights[i];
        row += vec3(dot(open, weights[i]), shade.x + shade.y, dot(shade, heights));
      }
    }
    sums += row * weight;
    pair += page_size / 2;
  } while (++y < r.radius);
  float highest = length(abs(slope) + cone) * r.radius + 1.0;
  float cut = leak * saturate(2.0 - sums.z / max(sums.y * highest, 1e-30));
  float light = sums.y > 0.0 ? sums.x / (sums.x + sums.y) : 1.0;
  // Half light stays as it is, so an edge keeps its place.
  return saturate(min(light, 3.0 * (light - cut)));
}

vec3 toward(ShadowLight light, vec3 from_eye) {
  return light.directional != 0 ? light.axes[2] : safe_normalize(light.position - from_eye);
}

/// `slack` is how far toward the light, in metres, the surface itself may reach.
Receiver receiver_of(ShadowLight light, Site site, vec3 from_eye, vec3 normal, float slack) {
  bool directional = light.directional != 0;
  float facing = dot(normal, toward(light, from_eye)), texel = power_of_two(light.first_exponent + site.level);
  normal = facing < 0.0 ? -normal : normal;
  facing = max(abs(facing), least_facing);
  float wanted = clamp(site.wanted, 0.5 * texel, texel);
  float metres_per_unit = directional ? 1.0 : onto_map(light, site.face, from_eye).z / (0.5 * page_interior);

  vec3 lifted = from_eye + normal * (0.75 * wanted * metres_per_unit);
  vec3 place = onto_map(light, site.face, lifted);
  float distance = max(length(lifted - light.position), light.key_scale);
  Receiver r;
  r.at = in_texels(light, site, place.xy);
  r.key = directional ? (place.z + light.key_offset) * light.key_scale : light.key_scale / place.z;
  float keys_per_metre = directional ? light.key_scale : r.key / distance;
  r.texel = texel * metres_per_unit * keys_per_metre;
  r.slope = (directional ? (normal * light.axes).xy : onto_face(normal, site.face).xy) * (-r.texel / facing);
  r.key += (slack + (MAPS.rounding + 5e-7 * length(from_eye)) / facing) * keys_per_metre;
  r.radius = filter_radius * wanted / texel;
  return r;
}

/// For a surface at `from_eye`, whose pages were marked at `anchor`.
Lookup look_up_surface(uint index, vec3 anchor, vec3 from_eye, vec3 normal, float slack) {
  ShadowLight light = MAPS.lights.at[index];
  Lookup lookup = Lookup(1.0, site_of(light, anchor), false);
  if (reaches(light, anchor)) {
    uint slot = find_page(index, light, lookup);
    if (slot != no_slot) lookup.visibility = filter_page(slot, receiver_of(light, lookup.site, from_eye, normal, slack));
  }
  return lookup;
}

/// The sun, at any point at all, from the coarse pages around the eye.
float look_up_air(vec3 from_eye) {
  ShadowLight light = MAPS.lights.at[MAPS.sun];
  vec3 offset = from_eye - MAPS.air_centre, place = onto_map(light, 0, from_eye);
  float visibility = 1.0;
  if (length((offset * light.axes).xy) < MAPS.air_furthest) {
    float distance = clamp(length(offset), MAPS.air_nearest, MAPS.air_furthest);
    Lookup lookup = Lookup(1.0, site_on_map(light, 0, place.xy, distance / air_texels), false);
    uint slot = find_page(MAPS.sun, light, lookup);
    if (slot != no_slot) {
      vec2 at = clamp(in_texels(light, lookup.site, place.xy), 1.0, page_size - 1.0) - 0.5, f = fract(at);
      ivec2 first = floor_to_int(at);
      uint texel = slot * page_texels + uint(first.y * page_size + first.x);
      float bias = 2.0 * power_of_two(light.first_exponent + lookup.site.level) + MAPS.rounding;
      float key = (place.z + light.key_offset + bias) * light.key_scale;
      ConstFloats depths = MAPS.depths;
      vec4 four = vec4(depths.at[texel], depths.at[texel + 1], depths.at[texel + page_size], depths.at[texel + page_size + 1]);
      vec2 columns = mix(step(four.xy, vec2(key)), step(four.zw, vec2(key)), f.y);
      visibility = mix(columns.x, columns.y, f.x);
    }
  }
  return visibility;
}

#if !SOFTWARE
shared uint group_lookups[2];
#endif

/// The whole group must call it.
void count_lookups() {
#if SOFTWARE
  uvec2 counts = subgroupAdd(lookup_counts);
#else
  if (LANE < 2) group_lookups[LANE] = 0;
  barrier();
  [[unroll]] for (int i = 0; i < 2; ++i) if (lookup_counts[i] > 0) atomicAdd(group_lookups[i], lookup_counts[i]);
  barrier();
  uvec2 counts = uvec2(group_lookups[0], group_lookups[1]);
#endif
  uint stripe = group_index() % lookup_stripes * lookup_stride;
  [[unroll]] for (int i = 0; i < 2; ++i) {
    if (LANE == 0 && counts[i] > 0) atomicAdd(MAPS.lookups.at[stripe + i], uint64_t(counts[i]));
  }
}
