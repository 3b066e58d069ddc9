// The kernel's parameters must have `counters`.

/// Reserves `count` consecutive slots of a list with one atomic per subgroup, and returns the first.
uint allocate(uint counter, uint count) {
  uint total = subgroupAdd(count);
  uint first = 0;
  if (subgroupElect() && total > 0) first = atomicAdd(P.counters.at[counter], total);
  return subgroupBroadcastFirst(first) + subgroupExclusiveAdd(count);
}
