// Quick loads from an array that all lanes share, at an index that each lane has for itself.
//
// The software device tests each lane and branches round its load, which is slow to run and slower to compile. A load
// that all lanes share it simply makes. So these take each lane's index in turn, whether or not that lane is on: one
// that is off holds any number, and `last` keeps that within the array.

#if SOFTWARE
#define FROM_LANE_(k, Type, into, i, index, element) \
  {                                                  \
    uint i = index;                                  \
    Type loaded_ = element;                          \
    if (k == 0 || gl_SubgroupInvocationID == k) into = loaded_; \
  }
#define FROM_PAIR_(k, Type, into, i, index, element) \
  FROM_LANE_(k, Type, into, i, index(k), element) FROM_LANE_(k + 1, Type, into, i, index(k + 1), element)
#define FROM_LANES_(Type, into, i, index, element)                                       \
  FROM_PAIR_(0, Type, into, i, index, element) FROM_PAIR_(2, Type, into, i, index, element) \
  FROM_PAIR_(4, Type, into, i, index, element) FROM_PAIR_(6, Type, into, i, index, element)
#define INDEX_OF_LANE_(k) subgroupBroadcast(index_, k)
#define INDEX_IN_RUN_(k) (index_ + (k))

/// Sets `into` to `element`, which is an expression of `i`, with `i` equal to `index`.
#define GATHER(Type, into, i, index, last, element)         \
  {                                                         \
    uint index_ = min(uint(index), uint(last)) & 0x7fffffff; \
    FROM_LANES_(Type, into, i, INDEX_OF_LANE_, element)     \
  }
/// The same with `i` equal to `first` plus the lane's number. Buffers are padded, so a run may pass the end of one.
#define GATHER_RUN(Type, into, i, first, element)      \
  {                                                    \
    uint index_ = (first) & 0x3fffffff;                \
    FROM_LANES_(Type, into, i, INDEX_IN_RUN_, element) \
  }
#else
#define GATHER(Type, into, i, index, last, element) { uint i = index; into = element; }
#define GATHER_RUN(Type, into, i, first, element) { uint i = first + LANE; into = element; }
#endif

/// For code that serves both cases: `alike` is a constant, and says whether all lanes share the array.
#define GATHER_IF(alike, Type, into, i, index, last, element) \
  if (SOFTWARE != 0 && alike) GATHER(Type, into, i, index, last, element) else { uint i = index; into = element; }
