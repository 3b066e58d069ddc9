#include "base/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

#include "base/format.hpp"

namespace tripod {

Hash hash_of(Bytes bytes) {
  const XXH128_hash_t digest = XXH3_128bits(bytes.data(), bytes.size());
  return {digest.high64, digest.low64};
}

Hash Hash::then(Bytes bytes) const {
  const std::array pair{*this, hash_of(bytes)};
  return hash_of(std::as_bytes(std::span(pair)));
}

std::string Hash::hex() const { return formatted("{:016x}{:016x}", high, low); }

}  // namespace tripod
