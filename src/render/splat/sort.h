#pragma once

#include "render/kernel/shared.h"

SHARED_BEGIN

const uint radix_bits = 8;
const uint radix = 1U << radix_bits;
/// An item with this key is left out of the sorted list.
const uint dropped_key = ~0U;

/// An item is a key above a value.
struct RadixParameters {
  ConstLongs source;
  Longs target;
  Uints places;  ///< For each digit, and within that each chunk: a count, and then where those items go.
  uint count;
  uint chunks;
  uint shift;
  uint padding;
};

struct ScanParameters {
  Uints values;
  Uints chunk_sums;
  uint count;
  uint padding;
};

SHARED_END
