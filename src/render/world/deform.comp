// Morphs and then skins one primitive's vertices.
#include "render/kernel/kernel.glsl"
#include "render/world/deform.h"
#include "render/world/packing.h"

PARAMETERS(DeformParameters)

/// Element `index` of an array of `width`-float vectors; zero if the array is null.
vec4 displacement(ConstFloats values, uint index, uint width) {
  vec4 value = vec4(0);
  if (!is_null(values)) {
    [[unroll]] for (uint i = 0; i < width; ++i) value[i] = values.at[index * width + i];
  }
  return value;
}

void morph_uvs_and_colors(uint vertex) {
  if (uint64_t(P.posed.uvs) != uint64_t(P.rest.uvs)) {
    for (uint i = vertex; i < P.rest.uv_sets * P.rest.vertex_count; i += P.rest.vertex_count) {
      vec2 uv = unpack_floats(P.rest.uvs.at[i]);
      for (uint m = 0; m < P.morph_count; ++m) {
        Morph morph = P.morphs.at[m];
        uv += morph.weight * displacement(morph.uvs, i, 2).xy;
      }
      Longs(P.posed.uvs).at[i] = pack_floats(uv);
    }
  }
  if (uint64_t(P.posed.colors) != uint64_t(P.rest.colors)) {
    vec4 color = unpack_halves(P.rest.colors.at[vertex]);
    for (uint m = 0; m < P.morph_count; ++m) {
      Morph morph = P.morphs.at[m];
      color += morph.weight * displacement(morph.colors, vertex, 4);
    }
    Longs(P.posed.colors).at[vertex] = pack_halves(clamp(color, 0.0, 1.0));
  }
}

void deform(uint vertex) {
  uvec2 rest = unpackUint2x32(P.rest.vertices.at[2 * vertex + 1]);
  vec3 position = vec3(unpack_floats(P.rest.vertices.at[2 * vertex]), uintBitsToFloat(rest.x));
  vec3 normal = unpack_direction(rest.y);
  vec4 tangent = vec4(0);
  if (!is_null(P.rest.tangents)) tangent = unpack_tangent(P.rest.tangents.at[vertex]);

  for (uint m = 0; m < P.morph_count; ++m) {
    Morph morph = P.morphs.at[m];
    position += morph.weight * displacement(morph.positions, vertex, 3).xyz;
    normal += morph.weight * displacement(morph.normals, vertex, 3).xyz;
    tangent += morph.weight * displacement(morph.tangents, vertex, 3);
  }

  if (P.influences_per_vertex > 0) {
    mat3 basis = mat3(0);
    vec3 origin = vec3(0);
    for (uint i = 0; i < P.influences_per_vertex; ++i) {
      uvec2 influence = unpackUint2x32(P.influences.at[vertex * P.influences_per_vertex + i]);
      basis += P.joints.at[influence.x].basis * uintBitsToFloat(influence.y);
      origin += P.joints.at[influence.x].origin * uintBitsToFloat(influence.y);
    }
    position = basis * position + origin;
    normal = normal_matrix(basis) * normal;
    tangent.xyz = basis * tangent.xyz;
  }

  Longs(P.posed.vertices).at[2 * vertex] = pack_floats(position.xy);
  Longs(P.posed.vertices).at[2 * vertex + 1] = packUint2x32(uvec2(floatBitsToUint(position.z), pack_direction(normal)));
  if (!is_null(P.rest.tangents)) Uints(P.posed.tangents).at[vertex] = pack_tangent(tangent);
  morph_uvs_and_colors(vertex);
}

void main() {
  FOR_EACH_ITEM(vertex, P.rest.vertex_count) deform(vertex);
}
