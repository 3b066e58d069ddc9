#pragma once

#include "base/blob.hpp"
#include "tripod/image.hpp"

// The PNG container (ISO/IEC 15948): chunks, their checksums, and text.
namespace tripod::image::png {

inline constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";
/// A length, a type and a CRC.
inline constexpr std::size_t chunk_overhead = 12;

enum class ColourType : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

struct Header {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint8_t bit_depth = 8;
  ColourType colour = ColourType::rgba;
  bool interlaced = false;

  /// As stored: a palette index is one sample.
  std::uint32_t samples_per_pixel() const;
  std::size_t row_bytes(std::size_t pixels) const { return (pixels * samples_per_pixel() * bit_depth + 7) / 8; }
};

struct Chunk {
  std::string_view type;
  Bytes data;
};

/// A file's chunks, sorted by use. It borrows the file's bytes.
struct Contents {
  Header header;
  Bytes palette;
  Bytes transparency;
  std::vector<Bytes> pixel_data;
  std::vector<Chunk> text;
};

/// With `header_only`, stops where the pixel data begins.
Contents read_contents(Bytes file, bool header_only);
ImageMetadata read_text(std::span<const Chunk> chunks);

void append_chunk(std::vector<std::byte>& out, const Chunk& chunk);
/// The signature and every chunk that comes before the pixel data.
void append_preamble(std::vector<std::byte>& out, const Header& header, const ImageMetadata& metadata);

}  // namespace tripod::image::png
