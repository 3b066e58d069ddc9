// A block of UASTC is up to three pairs of endpoint colours and, for each texel, one or two weights between a pair.
#include "image/ktx2/uastc.hpp"

#include "base/parallel.hpp"
#include "image/ktx2/reading.hpp"
#include "image/ktx2/uastc_tables.hpp"

namespace tripod::image::ktx2 {
namespace uastc {
namespace {

constexpr std::size_t block_size = 16;

// Widens a value by repeating its bits.
constexpr unsigned replicate(unsigned value, unsigned from, unsigned to) {
  unsigned repeated = 0, length = 0;
  for (; length < to; length += from) repeated = repeated << from | value;
  return repeated >> (length - to);
}

constexpr std::uint8_t unquantise(const Range& range, unsigned digit, unsigned bits) {
  if (range.base == 1) return replicate(bits, range.bits, 8);
  unsigned spread = 0;
  for (const char name : range.bit_layout) spread = spread << 1 | (name == '0' ? 0 : (bits >> (name - 'a')) & 1);
  const unsigned mirror = (bits & 1) != 0 ? 0x1FF : 0;
  return (mirror & 0x80) | ((digit * range.digit_step + spread) ^ mirror) >> 2;
}

// What a mode's stored numbers stand for.
struct Values {
  std::array<std::uint8_t, 256> endpoints;  // By digit << bits | bits.
  std::array<std::uint8_t, 32> weights;     // Out of 64.
};

constexpr auto mode_values = [] {
  std::array<Values, modes.size()> all{};
  for (std::size_t m = 0; m < modes.size(); ++m) {
    const Range& range = modes[m].range;
    for (unsigned i = 0; i < range.base << range.bits; ++i) {
      all[m].endpoints[i] = unquantise(range, i >> range.bits, i % (1U << range.bits));
    }
    for (unsigned i = 1; i < 1U << modes[m].weight_bits; ++i) {
      const unsigned weight = replicate(i, modes[m].weight_bits, 6);
      all[m].weights[i] = weight > 32 ? weight + 1 : weight;
    }
  }
  return all;
}();

// By a block's first seven bits. The reserved mode is past the end of the table.
constexpr auto mode_indices = [] {
  std::array<std::uint8_t, 128> indices{};
  indices.fill(modes.size());
  for (std::size_t m = 0; m < modes.size(); ++m) {
    for (unsigned bits = modes[m].code; bits < indices.size(); bits += 1U << modes[m].code_bits) indices[bits] = m;
  }
  return indices;
}();

constexpr std::size_t most_values = 18;
using Digits = std::array<unsigned, most_values>;

// Five digits of base 3, or three of base 5, share a field that is just wide enough for them.
template <unsigned base>
Digits read_digits(BitReader& bits, unsigned count) {
  constexpr unsigned group = base == 3 ? 5 : 3;
  Digits digits{};
  for (unsigned first = 0; first < count; first += group) {
    const unsigned last = std::min(first + group, count);
    unsigned combinations = 1;
    for (unsigned i = first; i < last; ++i) combinations *= base;
    unsigned packed = bits.take(std::bit_width(combinations));
    for (unsigned i = first; i < last; ++i, packed /= base) digits[i] = packed % base;
  }
  return digits;
}

// For each subset, its low and its high colour.
using Endpoints = std::array<std::array<Texel, 2>, 3>;

Endpoints read_endpoints(BitReader& bits, const Mode& mode, const Values& values) {
  const Range& range = mode.range;
  const unsigned count = 2 * mode.components * mode.subsets;
  const Digits digits = range.base == 3   ? read_digits<3>(bits, count)
                        : range.base == 5 ? read_digits<5>(bits, count)
                                          : Digits{};
  Endpoints endpoints{};
  const unsigned* digit = digits.data();
  for (auto& pair : std::span(endpoints).first(mode.subsets)) {
    for (unsigned c = 0; c < mode.components; ++c) {
      for (Texel& end : pair) end[c] = values.endpoints[*digit++ << range.bits | bits.take(range.bits)];
    }
    for (Texel& end : pair) {
      if (mode.components == 2) end = {end[0], end[0], end[0], end[1]};
      if (mode.components == 3) end[3] = 255;
    }
  }
  return endpoints;
}

// ASTC's linear decoding, which the reference transcoder uses for sRGB textures too.
std::uint8_t interpolate(unsigned low, unsigned high, unsigned weight) {
  return ((low * (64 - weight) + high * weight) * 0x101 + 32) >> 14;
}

Block decode_block(BitReader bits) {
  const std::size_t index = mode_indices[bits.peek(7)];
  if (index == modes.size()) fail("KTX2: the UASTC data is damaged: a block has the reserved mode");
  const Mode& mode = modes[index];
  const Values& values = mode_values[index];
  bits.skip(mode.code_bits + mode.hint_bits);

  Block block{};
  if (mode.components == 0) {
    for (std::uint8_t& value : block[0]) value = bits.take(8);
    block.fill(block[0]);
    return block;
  }

  const std::size_t pattern = bits.take(std::bit_width(mode.patterns.size() - 1));
  if (pattern >= mode.patterns.size()) fail("KTX2: the UASTC data is damaged: a block has an unknown pattern");
  const unsigned second_plane = mode.planes == 2 && mode.components > 2 ? bits.take(2) : 3;
  const Endpoints endpoints = read_endpoints(bits, mode, values);

  unsigned subsets_seen = 0;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const unsigned subset = mode.patterns[pattern][i] - '0';
    // The first weight of a subset has no top bit.
    const unsigned width = mode.weight_bits - 1 + ((subsets_seen >> subset) & 1);
    subsets_seen |= 1U << subset;
    const auto& [low, high] = endpoints[subset];
    const unsigned weight = values.weights[bits.take(width)];
    for (std::size_t c = 0; c < 4; ++c) block[i][c] = interpolate(low[c], high[c], weight);
    if (mode.planes == 2) {
      block[i][second_plane] = interpolate(low[second_plane], high[second_plane], values.weights[bits.take(width)]);
    }
  }
  return block;
}

}  // namespace
}  // namespace uastc

void decode_uastc(Bytes blocks, const Canvas& canvas) {
  parallel_for(canvas.block_rows(), [&](std::size_t row) {
    for (std::size_t column = 0; column < canvas.block_columns(); ++column) {
      const Bytes block =
          blocks.subspan((row * canvas.block_columns() + column) * uastc::block_size, uastc::block_size);
      canvas.store(column, row, uastc::decode_block(BitReader(block)));
    }
  });
}

}  // namespace tripod::image::ktx2
