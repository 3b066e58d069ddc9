// Takes the features' lighting passes into the shade kernel, which includes this last: from here on, `P` is theirs.
#ifdef LIGHTING
#include "render/passes/pass.h"

CONST_POINTER(PassPointer, PassParameters, 16)
#undef P
#define P PassPointer(parameter_pointer.at[0].lighting).at[0]
#undef PARAMETERS
#define PARAMETERS(Type)

#include "render/passes/program.glsl"
#include "render/trace/rays.glsl"
#endif
