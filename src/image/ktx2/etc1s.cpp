// BasisLZ's global data and codebooks, from the appendices of KTX 2.0. A block of ETC1S is one palette of four colours
// (an "endpoint") and one pattern of sixteen choices among them (a "selector").
#include "image/ktx2/etc1s.hpp"

#include <optional>
#include <utility>

#include "image/ktx2/etc1s_slice.hpp"

namespace tripod::image::ktx2 {
namespace {

struct GlobalHeader {
  std::uint16_t endpoint_count, selector_count;
  std::uint32_t endpoints_size, selectors_size, tables_size, extended_size;
};

struct ImageIndex {
  std::uint32_t flags, colour_offset, colour_size, alpha_offset, alpha_size;
};

using Palette = std::array<Texel, 4>;
// Two bits a texel, from the lowest.
using Selector = std::uint32_t;

Palette make_palette(const std::array<std::uint32_t, 3>& base, std::uint32_t intensity) {
  static constexpr std::array<int, 8> small{2, 5, 9, 13, 18, 24, 33, 47}, large{8, 17, 29, 42, 60, 80, 106, 183};
  const std::array modifiers{-large[intensity], -small[intensity], small[intensity], large[intensity]};
  Palette palette{};
  for (std::size_t i = 0; i < palette.size(); ++i) {
    for (std::size_t c = 0; c < base.size(); ++c) {
      palette[i][c] = std::clamp(static_cast<int>(base[c] << 3 | base[c] >> 2) + modifiers[i], 0, 255);
    }
    palette[i][3] = 255;
  }
  return palette;
}

std::vector<Palette> read_palettes(BitReader bits, std::size_t count) {
  const Huffman dark(bits), middle(bits), bright(bits), intensities(bits);
  const bool is_grey = bits.take(1) != 0;
  std::array<std::uint32_t, 3> base{16, 16, 16};
  std::uint32_t intensity = 0;
  std::vector<Palette> palettes(count);
  for (Palette& palette : palettes) {
    intensity = (intensity + intensities.decode(bits)) % 8;
    for (std::uint32_t& value : std::span(base).first(is_grey ? 1 : 3)) {
      value = (value + (value < 10 ? dark : value < 22 ? middle : bright).decode(bits)) % 32;
    }
    if (is_grey) base[1] = base[2] = base[0];
    palette = make_palette(base, intensity);
  }
  return palettes;
}

std::vector<Selector> read_selectors(BitReader bits, std::size_t count) {
  if (bits.take(2) != 0) fail("KTX2: the ETC1S data needs a selector codebook from outside the file (encode it again)");
  std::optional<Huffman> changes;
  if (bits.take(1) == 0) changes.emplace(bits);
  std::vector<Selector> selectors(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_raw = !changes || i == 0;
    if (!is_raw) selectors[i] = selectors[i - 1];
    for (int row = 0; row < 4; ++row)
      selectors[i] ^= (is_raw ? bits.take(8) : changes->decode(bits) & 255) << (8 * row);
  }
  return selectors;
}

struct Codebooks {
  std::vector<Palette> palettes;
  std::vector<Selector> selectors;

  Block block(BlockIndices indices) const {
    const Palette& palette = palettes[indices.endpoint];
    const Selector selector = selectors[indices.selector];
    Block texels;
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = palette[(selector >> (2 * i)) & 3];
    return texels;
  }
};

}  // namespace

void decode_etc1s(Bytes global_data, std::uint32_t image_count, Bytes level, const Canvas& canvas) {
  const auto header = read<GlobalHeader>(global_data, 0, "the global data");
  const auto image = read<ImageIndex>(global_data, sizeof header, "the global data");
  constexpr std::uint32_t predicted_frame = 2;
  if ((image.flags & predicted_frame) != 0) fail("KTX2: the first image depends on a frame before it");

  std::uint64_t offset = sizeof header + std::uint64_t{image_count} * sizeof image;
  const auto next_section = [&](std::uint32_t size) {
    return BitReader(part(global_data, std::exchange(offset, offset + size), size, "the global data"));
  };
  const Codebooks codebooks{.palettes = read_palettes(next_section(header.endpoints_size), header.endpoint_count),
                            .selectors = read_selectors(next_section(header.selectors_size), header.selector_count)};
  const SliceCodes codes(next_section(header.tables_size), header.endpoint_count, header.selector_count);

  SliceReader colour(codes, part(level, image.colour_offset, image.colour_size, "level 0"), canvas.block_columns());
  SliceReader alpha(codes, part(level, image.alpha_offset, image.alpha_size, "level 0"), canvas.block_columns());
  for (std::size_t row = 0; row < canvas.block_rows(); ++row) {
    const std::span<const BlockIndices> colours = colour.next_row();
    const std::span<const BlockIndices> alphas = image.alpha_size > 0 ? alpha.next_row() : colours.first(0);
    for (std::size_t column = 0; column < colours.size(); ++column) {
      Block block = codebooks.block(colours[column]);
      if (!alphas.empty()) {
        const Block grey = codebooks.block(alphas[column]);
        for (std::size_t i = 0; i < block.size(); ++i) block[i][3] = grey[i][1];
      }
      canvas.store(column, row, block);
    }
  }
}

}  // namespace tripod::image::ktx2
