// Reserves `count` consecutive slots of a list, and returns the first. The kernel's parameters must have `counters`.
// allocate_together() is the quicker, but the whole group must call it.

#if SOFTWARE
uint allocate(uint counter, uint count) {
  uint total = subgroupAdd(count);
  uint first = 0;
  if (subgroupElect() && total > 0) first = atomicAdd(P.counters.at[counter], total);
  return subgroupBroadcastFirst(first) + subgroupExclusiveAdd(count);
}

uint allocate_together(uint counter, uint count) { return allocate(counter, count); }
#else
// No subgroup operations here: after lanes have diverged, a GPU need not run two of those with the same lanes.
uint allocate(uint counter, uint count) { return count > 0 ? atomicAdd(P.counters.at[counter], count) : 0; }

shared uint group_total;
shared uint group_first;

uint allocate_together(uint counter, uint count) {
  if (LANE == 0) group_total = 0;
  barrier();
  uint offset = atomicAdd(group_total, count);
  barrier();
  if (LANE == 0) group_first = allocate(counter, group_total);
  barrier();
  return group_first + offset;
}
#endif
