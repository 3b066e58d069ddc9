// One digit of a stable radix sort. A group takes a CHUNK: it counts its digits or, once those counts have been scanned
// and with WRITE, moves its items. No group waits for another, and no place depends on the order of atomics.
#include "render/kernel/kernel.glsl"
#include "render/splat/sort.h"

PARAMETERS(RadixParameters)

shared uint next_place[radix];

// take_place() gives the whole group its items' places, in the order of the lanes. A digit of `radix` takes none.
#if SOFTWARE
uint take_place(uint digit) {
  uint before = 0, all = 0;
#define MEET(other)                                           \
  {                                                           \
    uint same = uint(subgroupBroadcast(digit, other) == digit); \
    all += same;                                              \
    before += other < LANE ? same : 0;     \
  }
  MEET(0) MEET(1) MEET(2) MEET(3) MEET(4) MEET(5) MEET(6) MEET(7)
  uint first = next_place[digit & (radix - 1)];
  if (digit < radix) next_place[digit] = first + all;
  return first + before;
}

void start_places() {}
#elif WRITE
shared uint lanes_with[radix][2];

uint take_place(uint digit) {
  uint lane = LANE;
  if (digit < radix) atomicOr(lanes_with[digit][lane >> 5], 1u << (lane & 31));
  barrier();
  uvec2 same = uvec2(lanes_with[digit & (radix - 1)][0], lanes_with[digit & (radix - 1)][1]);
  uint first = next_place[digit & (radix - 1)];
  ivec2 before = bitCount(same & unpackUint2x32((uint64_t(1) << lane) - 1));
  barrier();
  if (digit < radix && before == ivec2(0)) {
    next_place[digit] = first + bitCount(same.x) + bitCount(same.y);
    lanes_with[digit][0] = lanes_with[digit][1] = 0;
  }
  barrier();
  return first + before.x + before.y;
}

void start_places() {
  for (uint digit = LANE; digit < radix; digit += GROUP_SIZE) lanes_with[digit][0] = lanes_with[digit][1] = 0;
}
#else
uint take_place(uint digit) { return digit < radix ? atomicAdd(next_place[digit], 1) : 0; }

void start_places() {}
#endif

uint64_t item_at(uint i) { return i < P.count ? P.source.at[i] : packUint2x32(uvec2(0, dropped_key)); }

void main() {
  uint chunk = group_index(), lane = LANE;
  if (chunk >= P.chunks) return;
  for (uint digit = lane; digit < radix; digit += GROUP_SIZE) next_place[digit] = WRITE != 0 ? P.places.at[digit * P.chunks + chunk] : 0;
  start_places();
  barrier();

  uint first = chunk * CHUNK, end = min(first + CHUNK, P.count);
  uint64_t next = item_at(first + lane);
  do {
    // The next item is on its way while this one is placed.
    uint64_t item = next;
    first += GROUP_SIZE;
    next = item_at(first + lane);
    uint key = unpackUint2x32(item).y;
    uint place = take_place(key == dropped_key ? radix : key >> P.shift & (radix - 1));
    if (WRITE != 0 && key != dropped_key) P.target.at[place] = item;
  } while (first < end);

#if !WRITE
  barrier();
  for (uint digit = lane; digit < radix; digit += GROUP_SIZE) P.places.at[digit * P.chunks + chunk] = next_place[digit];
#endif
}
