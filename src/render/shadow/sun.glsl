// The sun's shadow, for features' programs. AIR_SHADOWS and SURFACE_SHADOWS are defined if the program names
// sun_visibility or shadow_lookup, and there is a shadow for it to see.
#ifndef SAMPLES
#define SAMPLES 1
#endif
#include "render/raster/samples.glsl"

#if defined(AIR_SHADOWS) || defined(SURFACE_SHADOWS)
#include "render/shadow/lookup.glsl"
#elif !defined(MAPS)
void count_lookups() {}
#endif

#ifdef AIR_SHADOWS
float sun_visibility(vec3 position) { return look_up_air(position - frame.eye); }
#else
float sun_visibility(vec3 position) { return 1.0; }
#endif
