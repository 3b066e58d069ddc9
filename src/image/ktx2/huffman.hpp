#pragma once

#include <vector>

#include "image/ktx2/reading.hpp"

namespace tripod::image::ktx2 {

/// A canonical Huffman code, as in Deflate (RFC 1951, 3.2.2), of at most 16 bits a symbol.
class Huffman {
 public:
  /// Reads a code in BasisLZ's compressed form.
  explicit Huffman(BitReader& bits);

  std::uint32_t decode(BitReader& bits) const {
    const Entry entry = table_[bits.peek(longest_)];
    if (entry.length == 0) fail("KTX2: the ETC1S data holds a code that stands for nothing");
    bits.skip(entry.length);
    return entry.symbol;
  }

 private:
  explicit Huffman(const std::vector<std::uint8_t>& lengths);
  static std::vector<std::uint8_t> read_lengths(BitReader& bits);

  struct Entry {
    std::uint16_t symbol, length;
  };

  unsigned longest_;
  std::vector<Entry> table_;  // By the next `longest_` bits.
};

}  // namespace tripod::image::ktx2
