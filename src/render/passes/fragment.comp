// A fragment pass: a function of each pixel of the output.
#include "render/passes/program.glsl"

ivec2 tripod_pixel;

vec4 fragment(vec2 uv);

void run_pixel(ivec2 pixel) {
  tripod_pixel = pixel;
  begin_fragment();
  vec4 result = fragment((vec2(pixel) + 0.5) / vec2(P.window.size));
  FOR_EACH_OUTPUT(i) {
    vec4 before = vec4(0);
    if (BLEND != blend_replace || discarded) before = load_output(i, pixel);
    store_pixel(output_image(i), pixel, discarded ? before : blend(i, result, before));
  }
}

void main() {
  start();
  FOR_EACH_ITEM(index, uint(P.window.size.x * P.window.size.y)) run_pixel(to_grid(index, P.window.size.x));
  count_lookups();
}

#include "render/trace/rays.glsl"
