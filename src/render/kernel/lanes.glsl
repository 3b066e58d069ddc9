// Sums and searches across the software device's eight lanes, which must all be on. The driver's own are loops, and
// far slower.

/// The sum of `count` over the lanes before this one.
uint sum_before(uint count, out uint total) {
  uint sum = count;
  [[unroll]] for (uint gap = 1; gap < GROUP_SIZE; gap *= 2) {
    uint other = subgroupShuffle(sum, (LANE - gap) & 7);
    sum += LANE >= gap ? other : 0;
  }
  total = subgroupBroadcast(sum, 7);
  return sum - count;
}

/// Of the lanes' items laid end to end, which lane has item `n`. `before` is from sum_before().
uint lane_of_item(uint n, uint before) {
  uint lane = 0;
  [[unroll]] for (uint gap = GROUP_SIZE / 2; gap > 0; gap /= 2) {
    lane += int(subgroupShuffle(before, lane + gap)) <= int(n) ? gap : 0;
  }
  return lane;
}
