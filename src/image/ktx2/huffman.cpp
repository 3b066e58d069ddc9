#include "image/ktx2/huffman.hpp"

#include <algorithm>
#include <array>

namespace tripod::image::ktx2 {
namespace {

[[noreturn]] void fail_damaged() { fail("KTX2: a Huffman table of the ETC1S data is damaged"); }

std::uint32_t reversed(std::uint32_t code, unsigned length) {
  std::uint32_t result = 0;
  for (unsigned bit = 0; bit < length; ++bit) result = result << 1 | ((code >> bit) & 1);
  return result;
}

}  // namespace

Huffman::Huffman(BitReader& bits) : Huffman(read_lengths(bits)) {}

Huffman::Huffman(const std::vector<std::uint8_t>& lengths)
    : longest_(lengths.empty() ? 0 : std::ranges::max(lengths)), table_(std::size_t{1} << longest_) {
  std::uint32_t code = 0;
  for (std::uint16_t length = 1; length <= longest_; ++length, code <<= 1) {
    for (std::size_t symbol = 0; symbol < lengths.size(); ++symbol) {
      if (lengths[symbol] != length) continue;
      if (code >> length != 0) fail_damaged();
      for (std::size_t at = reversed(code++, length); at < table_.size(); at += std::size_t{1} << length) {
        table_[at] = {static_cast<std::uint16_t>(symbol), length};
      }
    }
  }
}

// The lengths are run-length coded, under a small code of their own.
std::vector<std::uint8_t> Huffman::read_lengths(BitReader& bits) {
  static constexpr std::array<std::uint8_t, 21> order{17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                      11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
  struct Run {
    bool repeats;  // The length before it; otherwise it is a run of zeros.
    unsigned shortest, extra_bits;
  };
  static constexpr std::array<Run, 4> runs{{{false, 3, 3}, {false, 11, 7}, {true, 3, 2}, {true, 7, 7}}};
  constexpr std::uint32_t first_run = 17;

  const std::size_t count = bits.take(14);
  if (count == 0) return {};
  const std::size_t listed = bits.take(5);
  if (listed > order.size()) fail_damaged();
  std::vector<std::uint8_t> small_lengths(order.size());
  for (std::size_t i = 0; i < listed; ++i) small_lengths[order[i]] = bits.take(3);
  const Huffman small(small_lengths);

  std::vector<std::uint8_t> lengths;
  while (lengths.size() < count) {
    const std::uint32_t symbol = small.decode(bits);
    if (symbol < first_run) {
      lengths.push_back(symbol);
      continue;
    }
    const Run& run = runs[symbol - first_run];
    const std::uint8_t length = run.repeats && !lengths.empty() ? lengths.back() : 0;
    if (run.repeats && length == 0) fail_damaged();
    lengths.insert(lengths.end(), run.shortest + bits.take(run.extra_bits), length);
  }
  if (lengths.size() != count) fail_damaged();
  return lengths;
}

}  // namespace tripod::image::ktx2
