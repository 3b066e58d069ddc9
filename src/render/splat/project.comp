// A thread per splat: finds its footprint (Zwicker et al. 2001, "EWA volume splatting"), its colour from this side,
// its key in the order and the bins that it may touch.
#include "render/kernel/color.glsl"
#include "render/splat/footprint.glsl"
#include "render/splat/sort.h"

PARAMETERS(BinParameters)

#include "render/splat/harmonics.glsl"
#include "render/world/triangle.glsl"

/// Added to the variance, in square pixels, so that no splat falls between pixels. Captures are fitted with it.
const float pixel_variance = 0.3;
/// The projection is linearised no further out than this many half pictures, or splats beside the eye would smear.
const float linear_reach = 1.3;
/// A captured splat ends where its opacity falls below this, as in training; a script's at so many deviations.
const float least_opacity = 1.0 / 255.0;
const float script_deviations = 3.5;
/// e^(-x / 2) is 2^(-x times this).
const float half_log2_e = 0.72134752;

uint seen = 0, entries = 0;

void set_shape(inout SplatFootprint f, mat3 axes, vec4 clip) {
  vec2 at = clamp(clip.xy / clip.w, -linear_reach * P.camera.half_size, linear_reach * P.camera.half_size);
  vec3 x, y;
  [[unroll]] for (int i = 0; i < 3; ++i) {
    vec4 step = P.camera.to_clip * vec4(axes[i], 0);
    x[i] = (step.x - at.x * step.w) / clip.w;
    y[i] = (step.y - at.y * step.w) / clip.w;
  }
  float variance_y = dot(y, y) + pixel_variance;
  // The determinant as a sum of squares, in which nothing cancels.
  float determinant = dot(cross(x, y), cross(x, y)) + pixel_variance * (dot(x, x) + variance_y);
  f.centre = clip.xy / clip.w + P.camera.half_size;
  f.shear = dot(x, y) / variance_y;
  f.rate = sqrt(half_log2_e * vec2(variance_y / determinant, 1.0 / variance_y));
}

vec3 captured_color(Cloud cloud, mat3 basis, uint vertex, vec3 color, vec3 from_eye) {
  vec3 along = P.camera.orthographic != 0 ? P.camera.forward : from_eye;
  mat3 turn = mat3(safe_normalize(basis[0]), safe_normalize(basis[1]), safe_normalize(basis[2]));
  color = max(color + P.harmonics_range * harmonic_color(cloud, vertex, safe_normalize(along * turn)), 0.0);
  if (cloud.srgb != P.lists.srgb) color = linear_to_srgb(color);
  return color;
}

uint project_splat(uint splat, Cloud cloud) {
  Instance instance = P.world.instances.at[cloud.instance];
  Geometry geometry = P.world.geometries.at[instance.geometry];
  uint vertex = splat - cloud.first, unused;
  vec3 origin = relative_origin(instance, P.camera.eye, P.camera.eye_low);
  vec3 from_eye = place(instance.basis, origin, load_position(geometry.vertices, geometry.vertex_count, vertex, unused, true));
  vec4 clip = project(P.camera.to_clip, from_eye);

  SplatFootprint f;
  precise float depth = from_eye.x * P.camera.forward.x + from_eye.y * P.camera.forward.y + from_eye.z * P.camera.forward.z;
  f.depth = depth;
  f.color = unpack_halves(geometry.colors.at[vertex]);
  f.limit = P.captured != 0 ? log2(f.color.a / least_opacity) : half_log2_e * square(script_deviations);
  if (!(dot(clip, P.camera.near_plane) >= 0.0 && dot(clip, P.camera.far_plane) >= 0.0 && f.limit > 0.0)) return dropped_key;

  set_shape(f, instance.basis * load_axes(geometry.splat_axes, vertex), clip);
  vec2 middle = f.centre - vec2(P.window.origin) - 0.5, extent = half_extent(f) + 0.01;
  vec2 low = max(ceil(middle - extent), 0.0), high = min(floor(middle + extent), vec2(P.window.size - 1));
  // Written so that a footprint that has overflowed fails.
  if (!(all(lessThan(abs(middle) + extent, vec2(1e18))) && all(lessThanEqual(low, high)))) return dropped_key;

  if (P.captured != 0) f.color.rgb = captured_color(cloud, instance.basis, vertex, f.color.rgb, from_eye);
  store_footprint(P.lists, splat, f);
  uvec4 box = uvec4(round_to_int(low), round_to_int(high)) / bin_size;
  P.boxes.at[splat] = box.x | box.y << 8 | box.z << 16 | box.w << 24;
  seen += 1;
  entries += (box.z - box.x + 1) * (box.w - box.y + 1);
  precise float squared_distance = from_eye.x * from_eye.x + from_eye.y * from_eye.y + from_eye.z * from_eye.z;
  return floatBitsToUint(P.by_distance != 0 ? squared_distance : depth) & ~(1u << 31);
}

shared uint group_seen;
shared uint group_entries;

void main() {
  if (LANE == 0) group_seen = group_entries = 0;
  barrier();
  FOR_EACH_ITEM(splat, P.count) {
    uint cloud = cloud_of(P.lists, splat), key;
    WITH_UNIFORM(uniform_cloud, cloud, key = project_splat(splat, P.lists.clouds.at[uniform_cloud]))
    P.order.at[splat] = packUint2x32(uvec2(splat, key));
  }
  atomicAdd(group_seen, seen);
  atomicAdd(group_entries, entries);
  barrier();
  if (LANE == 0 && group_seen > 0) {
    atomicAdd(P.lists.counters.at[splats_in_view], uint64_t(group_seen));
    atomicAdd(P.lists.counters.at[splat_entries], uint64_t(group_entries));
  }
}
