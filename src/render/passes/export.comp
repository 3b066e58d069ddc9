#include "render/kernel/image.glsl"
#include "render/passes/pass.h"

PARAMETERS(ExportParameters)

void main() {
  FOR_EACH_ITEM(index, uint(P.source.size.x * P.source.size.y)) {
    vec4 value = load_pixel(with_format(P.source, FORMAT), to_grid(index, P.source.size.x));
    uvec4 words = P.integer != 0 ? uvec4(roundEven(max(value, 0.0))) : floatBitsToUint(value);
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      if (i < P.channels) P.target.at[index * P.channels + i] = words[i];
    }
  }
}
