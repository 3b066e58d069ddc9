#pragma once

#include <cstring>

/// Compiles a function for AVX2 too; the loader picks. Both versions give the same bits.
#ifdef __SANITIZE_THREAD__
#define TRIPOD_VECTORISED  // The picking would run before the sanitizer is ready.
#else
#define TRIPOD_VECTORISED __attribute__((target_clones("avx2", "default")))
#endif

namespace tripod::image {

using U8x16 [[gnu::vector_size(16)]] = unsigned char;

template <class T>
T load_unaligned(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store_unaligned(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

}  // namespace tripod::image
