// What a pass with `traceRays` is given. A kernel includes this last.
#ifdef TRACING
#ifndef EXPANDED
#define EXPANDED 0
#endif
#include "render/shade/punctual.glsl"
#include "render/trace/traverse.glsl"

struct RayHit {
  float distance;
  vec3 position;
  vec3 normal;
  bool back;
  vec3 albedo;
  vec3 emission;
  uint node;
};

RayHit trace_ray(vec3 origin, vec3 direction, float reach) {
  Meeting meeting = traverse(origin, direction, reach, false);
  RayHit hit = RayHit(INFINITY, origin, -direction, false, vec3(0), vec3(0), 0);
  if (meeting.id != no_meeting) {
    Instance instance = P.world.instances.at[instance_of(meeting.id)];
    Geometry geometry = P.world.geometries.at[instance.geometry];
    uvec3 vertices = load_indices(geometry, index_in(instance, meeting.id), false);
    mat3 corners;
    uint unused;
    [[unroll]] for (int i = 0; i < 3; ++i) corners[i] = load_position(geometry.vertices, geometry.vertex_count, vertices[i], unused, false);
    vec3 normal = cross(safe_normalize(corners[1] - corners[0]), safe_normalize(corners[2] - corners[0]));
    normal = safe_normalize(normal_matrix(instance.basis) * normal);
    bool from_behind = dot(normal, direction) > 0.0;
    normal = from_behind ? -normal : normal;
    // Lifted clear of the rounding of every number that went into it, so that the next ray can start there.
    float lift = 1e-5 * (meeting.distance + max3(abs(instance.basis * corners[0]))) + 1e-6 * max3(abs(origin) + abs(instance.origin));
    mat2x3 colors = ray_colors(P.world.materials.at[instance.material], geometry, vertices, meeting);
    hit = RayHit(meeting.distance, origin + direction * meeting.distance + normal * lift, normal,
                 from_behind && (instance.flags & instance_double_sided) == 0, colors[0], colors[1], instance.node);
  }
  return hit;
}

bool trace_blocked(vec3 origin, vec3 direction, float reach) { return traverse(origin, direction, reach, true).id != no_meeting; }

vec3 trace_direct_light(vec3 position, vec3 normal) {
  vec3 sum = vec3(0);
  uint i = 0;
  if (TRACING_DATA.light_count > 0) do {
    Light light = TRACING_DATA.lights.at[i];
    vec3 toward;
    float share = light_falloff(light, position, toward);
    share *= dot(normal, toward) / PI;
    if (share > 0.0) {
      float reach = light.directional != 0 ? INFINITY : distance(light.position, position);
      if (!trace_blocked(position, toward, reach)) sum += light.color * share;
    }
  } while (++i < TRACING_DATA.light_count);
  return sum;
}

uint trace_revision() { return TRACING_DATA.revision; }
#endif
