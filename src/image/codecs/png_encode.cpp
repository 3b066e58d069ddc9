// Compresses strips of rows independently and joins them into one zlib stream, as pigz does.
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/parallel.hpp"
#include "image/codecs/codecs.hpp"
#include "image/codecs/png_chunks.hpp"
#include "image/codecs/png_deflate.hpp"
#include "image/codecs/png_filter.hpp"
#include "image/codecs/scratch.hpp"
#include "image/pixels.hpp"
#include "image/simd.hpp"

namespace tripod::image::png {
namespace {

constexpr std::size_t strip_bytes = 128 << 10;

/// The checksum of a run of bytes, in a form that can be joined to the next run's.
struct Adler32 {
  std::uint32_t value = 1;
  std::size_t length = 0;

  void extend(const Adler32& next) {
    constexpr std::uint64_t modulus = 65521;
    const std::uint64_t byte_sum = ((value & 0xFFFF) + modulus - 1) % modulus;
    const std::uint64_t low = (byte_sum + (next.value & 0xFFFF)) % modulus;
    const std::uint64_t high = ((value >> 16) + (next.value >> 16) + next.length * byte_sum) % modulus;
    value = high << 16 | low;
    length += next.length;
  }
};

struct Strip {
  std::vector<std::byte> chunk;
  Adler32 checksum;
};

Header header_for(const ImageView& image) {
  using enum ColourType;
  const ImageShape& shape = image.shape;
  const bool drop_alpha = shape.channels == 4 && shape.type == SampleType::u8 && is_opaque(image);
  return {.width = shape.width,
          .height = shape.height,
          .bit_depth = static_cast<std::uint8_t>(8 * shape.sample_size()),
          .colour = drop_alpha ? rgb : std::array{grey, grey_alpha, rgb, rgba}[shape.channels - 1]};
}

TRIPOD_VECTORISED void pack_rgb(const std::uint8_t* rgba, std::size_t width, std::uint8_t* out) {
  std::size_t x = 0;
  for (; x + 4 <= width; x += 4) {
    const auto four = load_unaligned<U8x16>(rgba + 4 * x);
    store_unaligned(out + 3 * x,
                    __builtin_shufflevector(four, four, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
  }
  for (; x < width; ++x) std::copy_n(rgba + 4 * x, 3, out + 3 * x);
}

/// Row `y` as the file stores it.
void pack_row(const ImageView& image, const Header& header, std::size_t y, std::uint8_t* out) {
  const auto* row = row_of<std::uint8_t>(image, y);
  const std::size_t size = row_size(image.shape);
  if (header.bit_depth == 16) {
    for (std::size_t i = 0; i < size; ++i) out[i] = row[i ^ 1];
  } else if (header.samples_per_pixel() < image.shape.channels) {
    pack_rgb(row, header.width, out);
  } else {
    std::copy_n(row, size, out);
  }
}

/// The result lasts until the thread's next call.
std::span<std::uint8_t> filter_rows(const ImageView& image, const Header& header, std::size_t begin, std::size_t end) {
  thread_local Scratch scratch;
  const RowLayout layout{.size = header.row_bytes(header.width), .pixel_size = header.row_bytes(1)};
  const std::size_t size = (end - begin) * (layout.size + 1);
  std::uint8_t* filtered = scratch.at_least(size + row_margin);
  std::vector<std::uint8_t> rows(2 * (layout.size + 2 * row_margin));
  std::uint8_t* row = &rows[row_margin];
  std::uint8_t* above = row + rows.size() / 2;
  if (begin > 0) pack_row(image, header, begin - 1, above);
  for (std::size_t y = begin; y < end; ++y) {
    pack_row(image, header, y, row);
    filter_row(layout, row, above, filtered + (y - begin) * (layout.size + 1));
    std::swap(row, above);
  }
  return {filtered, size};
}

}  // namespace

std::vector<std::byte> encode(const ImageView& image, const ImageMetadata& metadata) {
  const Header header = header_for(image);
  std::vector<std::byte> file;
  append_preamble(file, header, metadata);

  const std::size_t strip_rows = strip_bytes / header.row_bytes(header.width) + 1;
  std::vector<Strip> strips((header.height + strip_rows - 1) / strip_rows);
  parallel_ranges(header.height, strip_rows, [&](std::size_t begin, std::size_t end) {
    Strip& strip = strips[begin / strip_rows];
    const std::span<std::uint8_t> filtered = filter_rows(image, header, begin, end);
    strip.checksum = {isal_adler32(1, filtered.data(), filtered.size()), filtered.size()};
    append_chunk(strip.chunk, {"IDAT", deflate(filtered, end == header.height)});
  });

  Adler32 checksum;
  std::size_t size = file.size() + 3 * chunk_overhead + 6;
  for (const Strip& strip : strips) {
    checksum.extend(strip.checksum);
    size += strip.chunk.size();
  }
  file.reserve(size);
  append_chunk(file, {"IDAT", bytes_of("\x78\x01")});  // The zlib header: deflate, with a 32 KiB window.
  for (const Strip& strip : strips) append(file, strip.chunk);
  append_chunk(file, {"IDAT", std::bit_cast<std::array<std::byte, 4>>(std::byteswap(checksum.value))});
  append_chunk(file, {"IEND"});
  return file;
}

}  // namespace tripod::image::png
