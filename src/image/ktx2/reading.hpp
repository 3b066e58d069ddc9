#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "base/blob.hpp"
#include "base/error.hpp"

// Bounded reads of little-endian fields and bits.
namespace tripod::image::ktx2 {

static_assert(std::endian::native == std::endian::little);

inline Bytes part(Bytes bytes, std::uint64_t offset, std::uint64_t size, std::string_view what) {
  if (offset > bytes.size() || size > bytes.size() - offset) fail("KTX2: {} is truncated", what);
  return bytes.subspan(offset, size);
}

template <class T>
T read(Bytes bytes, std::uint64_t offset, std::string_view what) {
  T value{};
  std::memcpy(&value, part(bytes, offset, sizeof value, what).data(), sizeof value);
  return value;
}

/// Reads from the least significant bit of each byte up. To take a bit past the end is an error.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : bytes_(bytes) {}

  /// At most 24 bits, with zeros past the end.
  std::uint32_t peek(unsigned count) const {
    const Bytes rest = bytes_.subspan(position_ / 8);
    std::uint32_t word = 0;
    if (rest.size() >= sizeof word) {
      std::memcpy(&word, rest.data(), sizeof word);
    } else {
      for (std::size_t i = 0; i < rest.size(); ++i) word |= std::to_integer<std::uint32_t>(rest[i]) << (8 * i);
    }
    return (word >> (position_ % 8)) & ((1U << count) - 1);
  }

  void skip(unsigned count) {
    position_ += count;
    if (position_ > 8 * bytes_.size()) fail("KTX2: the compressed data ends too soon");
  }

  std::uint32_t take(unsigned count) {
    const std::uint32_t value = peek(count);
    skip(count);
    return value;
  }

 private:
  Bytes bytes_;
  std::size_t position_ = 0;
};

}  // namespace tripod::image::ktx2
