#pragma once

#include <cstdint>
#include <string>

#include "base/blob.hpp"

namespace tripod {

/// A 128-bit XXH3 digest: it names content, and is no defence against an adversary.
struct Hash {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  /// The digest of this one followed by more content.
  Hash then(Bytes bytes) const;
  Hash then(std::string_view text) const { return then(bytes_of(text)); }
  std::string hex() const;
  auto operator<=>(const Hash&) const = default;
};

Hash hash_of(Bytes bytes);
inline Hash hash_of(std::string_view text) { return hash_of(bytes_of(text)); }

}  // namespace tripod
