#include "base/base64.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace tripod {
namespace {

/// The two digits of each 12 bits: half as many look-ups as a digit at a time.
constexpr auto digit_pairs = [] {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::array<char, 2>, 4096> pairs{};
  for (std::size_t bits = 0; bits < pairs.size(); ++bits) pairs[bits] = {digits[bits >> 6], digits[bits & 63]};
  return pairs;
}();

void encode_triple(const std::byte* in, char* out) {
  const unsigned bits = unsigned(in[0]) << 16 | unsigned(in[1]) << 8 | unsigned(in[2]);
  std::memcpy(out, &digit_pairs[bits >> 12], 2);
  std::memcpy(out + 2, &digit_pairs[bits & 4095], 2);
}

}  // namespace

void append_base64(std::string& text, Bytes bytes) {
  const std::size_t start = text.size(), triples = bytes.size() / 3, rest = bytes.size() % 3;
  const std::size_t end = start + 4 * (triples + (rest > 0));
  text.resize_and_overwrite(end, [=](char* all, std::size_t) {
    for (std::size_t i = 0; i < triples; ++i) encode_triple(&bytes[3 * i], all + start + 4 * i);
    if (rest > 0) {
      std::array<std::byte, 3> last{};
      std::ranges::copy(bytes.last(rest), last.begin());
      encode_triple(last.data(), all + end - 4);
      std::fill(all + end - 3 + rest, all + end, '=');
    }
    return end;
  });
}

}  // namespace tripod
