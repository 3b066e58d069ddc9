#pragma once

#include "render/world/world.h"

SHARED_BEGIN

/// A morph target with a weight other than zero. Absent displacements are null.
struct Morph {
  ConstFloats positions;
  ConstFloats normals;
  ConstFloats tangents;
  ConstFloats uvs;  ///< As many sets as the geometry has.
  ConstFloats colors;
  float weight;
  uint padding;
};
CONST_POINTER(Morphs, Morph, 8)

struct Joint {
  mat3 basis;
  vec3 origin;
};
CONST_POINTER(Joints, Joint, 16)

struct DeformParameters {
  Geometry rest;
  Geometry posed;  ///< Written; an attribute that it shares with `rest` is left alone.
  Morphs morphs;
  Joints joints;
  ConstLongs influences;  ///< Joint and weight.
  uint morph_count;
  uint influences_per_vertex;
};

SHARED_END
