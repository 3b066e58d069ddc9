#include "image/codecs/png_chunks.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/codecs/codecs.hpp"
#include "image/pixels.hpp"
#include "image/simd.hpp"

namespace tripod::image::png {
namespace {

std::uint32_t read_u32(Bytes bytes, std::size_t offset) {
  return std::byteswap(load_unaligned<std::uint32_t>(bytes.data() + offset));
}

void append_u32(std::vector<std::byte>& out, std::uint32_t value) {
  append(out, std::bit_cast<std::array<std::byte, 4>>(std::byteswap(value)));
}

std::uint32_t crc_of(Bytes bytes) {
  return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

bool is_critical(std::string_view type) { return (type[0] & 0x20) == 0; }

/// Takes the next chunk off `rest`. One that cannot affect pixels is dropped if it is damaged.
std::optional<Chunk> take_chunk(Bytes& rest) {
  if (rest.size() < chunk_overhead || read_u32(rest, 0) > rest.size() - chunk_overhead) fail("the PNG is truncated");
  const std::size_t size = read_u32(rest, 0);
  const Chunk chunk{text_of(rest.subspan(4, 4)), rest.subspan(8, size)};
  const bool intact = crc_of(rest.subspan(4, size + 4)) == read_u32(rest, size + 8);
  rest = rest.subspan(size + chunk_overhead);
  if (intact) return chunk;
  if (is_critical(chunk.type) || chunk.type == "tRNS") fail("the PNG is corrupt: chunk {:?} fails its CRC", chunk.type);
  return std::nullopt;
}

bool is_valid_depth(ColourType colour, unsigned depth) {
  switch (colour) {
    case ColourType::grey: return std::has_single_bit(depth) && depth <= 16;
    case ColourType::palette: return std::has_single_bit(depth) && depth <= 8;
    case ColourType::rgb:
    case ColourType::grey_alpha:
    case ColourType::rgba: return depth == 8 || depth == 16;
  }
  return false;
}

Header read_header(const std::optional<Chunk>& chunk) {
  if (!chunk || chunk->type != "IHDR" || chunk->data.size() != 13) fail("the PNG does not begin with its header");
  const auto field = [&](std::size_t offset) { return static_cast<std::uint8_t>(chunk->data[offset]); };
  const Header header{.width = read_u32(chunk->data, 0),
                      .height = read_u32(chunk->data, 4),
                      .bit_depth = field(8),
                      .colour = ColourType{field(9)},
                      .interlaced = field(12) == 1};
  check_size(header.width, header.height);
  if (!is_valid_depth(header.colour, header.bit_depth)) {
    fail("PNG has no colour type {} with {} bits a sample", field(9), field(8));
  }
  if (field(10) != 0 || field(11) != 0 || field(12) > 1) fail("the PNG's header names an unknown method");
  return header;
}

/// Takes text up to a NUL off `rest`, and the NUL too.
std::string_view take_field(std::string_view& rest) {
  const std::string_view field = rest.substr(0, rest.find('\0'));
  rest.remove_prefix(std::min(rest.size(), field.size() + 1));
  return field;
}

std::string utf8_from_latin1(std::string_view text) {
  std::string utf8;
  for (const unsigned char letter : text) {
    if (letter >= 0x80) utf8 += static_cast<char>(0xC0 | letter >> 6);
    utf8 += static_cast<char>(letter >= 0x80 ? letter & 0xBF : letter);
  }
  return utf8;
}

/// Nothing if the stream is damaged or would overspend `budget`, which is charged either way.
std::optional<std::string> inflate_text(std::string_view packed, std::size_t& budget) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(packed.data()));
  state->avail_in = packed.size();
  std::string text;
  std::array<char, 4096> piece;
  while (budget >= piece.size()) {
    budget -= piece.size();
    state->next_out = reinterpret_cast<std::uint8_t*>(piece.data());
    state->avail_out = piece.size();
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK) break;
    text.append(piece.data(), piece.size() - state->avail_out);
    if (state->block_state == ISAL_BLOCK_FINISH) return text;
    if (state->avail_out > 0) break;
  }
  return std::nullopt;
}

void append_text(std::vector<std::byte>& out, const std::string& key, const std::string& value) {
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (key.empty() || key.size() > 79 || !std::ranges::all_of(key, is_printable)) {
    fail("metadata key {:?}: PNG needs 1 to 79 printable ASCII characters", key);
  }
  // An iTXt chunk has four more fields, all empty here: two for compression, a language and a translated key.
  const bool plain = std::ranges::all_of(value, is_printable);
  append_chunk(out, {plain ? "tEXt" : "iTXt", bytes_of(key + std::string(plain ? 1 : 5, '\0') + value)});
}

}  // namespace

std::uint32_t Header::samples_per_pixel() const {
  switch (colour) {
    case ColourType::grey_alpha: return 2;
    case ColourType::rgb: return 3;
    case ColourType::rgba: return 4;
    default: return 1;
  }
}

Contents read_contents(Bytes file, bool header_only) {
  if (file.size() < signature.size()) fail("the PNG is truncated");
  if (!text_of(file).starts_with(signature)) fail("the PNG is corrupt: was it copied or checked out as text?");
  Bytes rest = file.subspan(signature.size());
  Contents contents{.header = read_header(take_chunk(rest))};
  // No deflate stream expands more than this: 258 bytes for two bits.
  constexpr std::size_t greatest_ratio = 1032;
  const Header& header = contents.header;
  if (header.row_bytes(header.width) * header.height / greatest_ratio > rest.size()) {
    fail("the PNG is truncated: {} bytes cannot hold {}x{} pixels", file.size(), header.width, header.height);
  }
  while (!header_only || rest.size() < 8 || text_of(rest.subspan(4, 4)) != "IDAT") {
    const std::optional<Chunk> chunk = take_chunk(rest);
    if (!chunk) continue;
    if (chunk->type == "IEND") break;
    if (chunk->type == "IDAT") {
      contents.pixel_data.push_back(chunk->data);
    } else if (chunk->type == "PLTE") {
      contents.palette = chunk->data;
    } else if (chunk->type == "tRNS") {
      contents.transparency = chunk->data;
    } else if (chunk->type == "tEXt" || chunk->type == "zTXt" || chunk->type == "iTXt") {
      contents.text.push_back(*chunk);
    } else if (is_critical(chunk->type)) {
      fail("the PNG needs chunk {:?}, which is not supported", chunk->type);
    }
  }
  return contents;
}

ImageMetadata read_text(std::span<const Chunk> chunks) {
  ImageMetadata metadata;
  std::size_t budget = limits::image_packed_text;
  for (const Chunk& chunk : chunks) {
    std::string_view rest = text_of(chunk.data);
    const std::string_view key = take_field(rest);
    const bool international = chunk.type == "iTXt";
    const bool packed = chunk.type == "zTXt" || (international && rest.starts_with('\1'));
    // Past the compression method and, for iTXt, the flag before it and the language and translated key after it.
    rest.remove_prefix(std::min<std::size_t>(rest.size(), international ? 2 : packed ? 1 : 0));
    for (int field = 0; international && field < 2; ++field) take_field(rest);
    const std::optional<std::string> text = packed ? inflate_text(rest, budget) : std::string(rest);
    if (text) metadata[utf8_from_latin1(key)] = international ? *text : utf8_from_latin1(*text);
  }
  return metadata;
}

void append_chunk(std::vector<std::byte>& out, const Chunk& chunk) {
  out.reserve(out.size() + chunk.data.size() + chunk_overhead);
  append_u32(out, chunk.data.size());
  append(out, bytes_of(chunk.type));
  append(out, chunk.data);
  append_u32(out, crc_of(Bytes(out).last(chunk.data.size() + 4)));
}

void append_preamble(std::vector<std::byte>& out, const Header& header, const ImageMetadata& metadata) {
  std::vector<std::byte> fields;
  append_u32(fields, header.width);
  append_u32(fields, header.height);
  append(fields, std::array<std::byte, 5>{std::byte{header.bit_depth}, static_cast<std::byte>(header.colour)});
  append(out, bytes_of(signature));
  append_chunk(out, {"IHDR", fields});
  for (const auto& [key, value] : metadata) append_text(out, key, value);
}

}  // namespace tripod::image::png
