// Counts the pixels that any splat touches.
#include "render/splat/walk.glsl"

void tripod_bind() {}

void open_pixel(int p, ivec2 pixel) { clearness[p] = 1.0; }
void meet(int p, ivec2 pixel, uint splat, SplatFootprint f, float falloff) { clearness[p] *= float(falloff == 0.0); }
bool close_pixel(int p, ivec2 pixel) { return clearness[p] == 0.0; }
