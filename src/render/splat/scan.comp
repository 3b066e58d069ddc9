// Replaces each value by the sum of those before it. A group takes a CHUNK, and each thread a run within that.
// The first dispatch only sums the chunks; the second, with WRITE, adds up the sums before its own.
#include "render/kernel/kernel.glsl"
#include "render/splat/sort.h"

PARAMETERS(ScanParameters)

const uint run_length = CHUNK / GROUP_SIZE;

shared uint run_sums[GROUP_SIZE];
shared uint earlier_sums[GROUP_SIZE];

void main() {
  uint chunk = group_index(), lane = LANE;
  if (chunk * CHUNK >= P.count) return;
  uint first = chunk * CHUNK + lane * run_length;
  uint sum = 0, earlier = 0;
  for (uint i = 0; i < run_length; ++i) {
    if (first + i < P.count) sum += P.values.at[first + i];
  }
#if WRITE
  for (uint i = lane; i < chunk; i += GROUP_SIZE) earlier += P.chunk_sums.at[i];
#endif
  run_sums[lane] = sum;
  earlier_sums[lane] = earlier;
  barrier();

  uint before = 0;
  for (uint i = 0; i < GROUP_SIZE; ++i) before += earlier_sums[i] + (i < lane ? run_sums[i] : 0);
#if WRITE
  for (uint i = 0; i < run_length; ++i) {
    if (first + i < P.count) {
      uint value = P.values.at[first + i];
      P.values.at[first + i] = before;
      before += value;
    }
  }
#else
  if (lane == GROUP_SIZE - 1) P.chunk_sums.at[chunk] = before + sum;
#endif
}
