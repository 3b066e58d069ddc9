// A compute pass: a procedure run for each pixel of its extent.
#include "render/passes/program.glsl"

void compute(ivec2 pixel);

void main() {
  start();
  FOR_EACH_ITEM(index, uint(P.window.size.x * P.window.size.y)) compute(to_grid(index, P.window.size.x));
  count_lookups();
}

#include "render/trace/rays.glsl"
