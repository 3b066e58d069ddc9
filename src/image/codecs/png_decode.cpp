// Inflates, unfilters and expands a few rows at a time, so that only the finished pixels leave the cache.
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "image/codecs/codecs.hpp"
#include "image/codecs/png_chunks.hpp"
#include "image/codecs/png_filter.hpp"
#include "image/pixels.hpp"
#include "image/simd.hpp"

namespace tripod::image::png {
namespace {

/// The zlib stream that the IDAT chunks make up.
class PixelStream {
 public:
  explicit PixelStream(std::span<const Bytes> chunks) : chunks_(chunks) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  void read(std::uint8_t* out, std::size_t size) {
    state_->next_out = out;
    state_->avail_out = size;
    while (true) {
      if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) fail("the PNG is corrupt: its pixels do not decompress");
      if (state_->avail_out == 0) return;
      if (chunks_.empty() || state_->block_state == ISAL_BLOCK_FINISH) fail("the PNG is truncated: rows are missing");
      state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(chunks_.front().data()));
      state_->avail_in = chunks_.front().size();
      chunks_ = chunks_.subspan(1);
    }
  }

 private:
  std::span<const Bytes> chunks_;
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

bool has_colour_key(const Contents& contents) {
  const Header& header = contents.header;
  return (header.colour == ColourType::grey || header.colour == ColourType::rgb) &&
         contents.transparency.size() == 2 * header.samples_per_pixel();
}

ImageShape shape_of(const Contents& contents) {
  const Header& header = contents.header;
  const std::uint32_t channels = header.colour == ColourType::palette
                                     ? (contents.transparency.empty() ? 3 : 4)
                                     : header.samples_per_pixel() + (has_colour_key(contents) ? 1 : 0);
  return {header.width, header.height, channels, header.bit_depth == 16 ? SampleType::u16 : SampleType::u8};
}

unsigned sample_at(const void* samples, std::size_t index, unsigned depth) {
  const auto* bytes = static_cast<const std::uint8_t*>(samples);
  if (depth == 16) return bytes[2 * index] << 8 | bytes[2 * index + 1];
  return bytes[index * depth / 8] >> (8 - depth - index * depth % 8) & ((1 << depth) - 1);
}

/// Turns stored rows into the samples of the image's shape: native byte order, no palette, no colour key.
class RowExpander {
 public:
  explicit RowExpander(const Contents& contents)
      : contents_(contents), shape_(shape_of(contents)), pixels_(row_size(shape_) + row_margin) {
    if (contents.header.colour != ColourType::palette) return;
    if (contents.palette.empty()) fail("the PNG's palette is missing");
    for (std::size_t i = 0; i < palette_.size(); ++i) {
      if (3 * i + 3 <= contents.palette.size()) std::copy_n(&contents.palette[3 * i], 3, palette_[i].begin());
      palette_[i][3] = i < contents.transparency.size() ? contents.transparency[i] : std::byte{255};
    }
  }

  ImageView operator()(const std::uint8_t* row, std::uint32_t width) {
    const ImageShape shape{width, 1, shape_.channels, shape_.type};
    const Header& header = contents_.header;
    if (header.colour == ColourType::palette) {
      for (std::size_t x = 0; x < width; ++x) {
        store_unaligned(&pixels_[x * shape.channels], palette_[sample_at(row, x, header.bit_depth)]);
      }
    } else if (header.bit_depth == 16) {
      widen<std::uint16_t>(row, width, 1);
    } else if (header.bit_depth < 8 || has_colour_key(contents_)) {
      widen<std::uint8_t>(row, width, 255 / ((1 << header.bit_depth) - 1));
    } else {
      return {shape, std::as_bytes(std::span(row, shape.byte_size()))};
    }
    return {shape, Bytes(pixels_).first(shape.byte_size())};
  }

 private:
  template <class T>
  void widen(const std::uint8_t* row, std::size_t width, unsigned scale) {
    const std::size_t samples = contents_.header.samples_per_pixel();
    const unsigned depth = contents_.header.bit_depth;
    const bool keyed = has_colour_key(contents_);
    T* out = reinterpret_cast<T*>(pixels_.data());
    for (std::size_t x = 0; x < width; ++x) {
      bool is_key = keyed;
      for (std::size_t c = 0; c < samples; ++c) {
        const unsigned sample = sample_at(row, x * samples + c, depth);
        is_key = is_key && sample == sample_at(contents_.transparency.data(), c, 16);
        *out++ = sample * scale;
      }
      if (keyed) *out++ = is_key ? 0 : std::numeric_limits<T>::max();
    }
  }

  const Contents& contents_;
  ImageShape shape_;
  std::vector<std::byte> pixels_;
  std::array<std::array<std::byte, 4>, 256> palette_{};
};

/// The pixels from (x, y) on, a step apart.
struct Pass {
  std::uint32_t x, y, x_step, y_step;
};

std::span<const Pass> passes_of(const Header& header) {
  static constexpr Pass whole[] = {{0, 0, 1, 1}};
  static constexpr Pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                   {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  return header.interlaced ? std::span<const Pass>(adam7) : whole;
}

/// Calls `emit(row, width, y)` with each of the pass's rows, as stored but unfiltered.
template <class Emit>
void read_pass(PixelStream& stream, const Header& header, const Pass& pass, Emit emit) {
  const std::uint32_t width = (header.width + pass.x_step - 1 - pass.x) / pass.x_step;
  const std::size_t height = (header.height + pass.y_step - 1 - pass.y) / pass.y_step;
  if (width == 0 || height == 0) return;
  const RowLayout layout{.size = header.row_bytes(width), .pixel_size = header.row_bytes(1)};
  const std::size_t stride = layout.size + 1;
  const std::size_t batch = std::min(height, (256 << 10) / stride + 1);
  std::vector<std::uint8_t> filtered(batch * stride + row_margin);
  std::vector<std::uint8_t> row(layout.size + row_margin);
  std::vector<std::uint8_t> above = row;
  for (std::size_t y = 0; y < height; ++y) {
    if (y % batch == 0) stream.read(filtered.data(), std::min(batch, height - y) * stride);
    unfilter_row(layout, &filtered[y % batch * stride], above.data(), row.data());
    emit(row.data(), width, pass.y + y * pass.y_step);
    std::swap(row, above);
  }
}

using RowWriter = void (*)(const ImageView& row, std::span<std::byte> out);

void read_pixels(const Contents& contents, RowWriter write_row, std::span<std::byte> out) {
  const Header& header = contents.header;
  const std::size_t stride = out.size() / header.height;
  const std::size_t pixel_size = stride / header.width;
  PixelStream stream(contents.pixel_data);
  RowExpander expand(contents);
  std::vector<std::byte> sparse_row(stride);
  for (const Pass& pass : passes_of(header)) {
    read_pass(stream, header, pass, [&](const std::uint8_t* row, std::uint32_t width, std::size_t y) {
      const std::span<std::byte> target = out.subspan(y * stride, stride);
      if (pass.x_step == 1) return write_row(expand(row, width), target);
      write_row(expand(row, width), sparse_row);
      for (std::size_t x = 0; x < width; ++x) {
        std::copy_n(&sparse_row[x * pixel_size], pixel_size, &target[(pass.x + x * pass.x_step) * pixel_size]);
      }
    });
  }
}

void copy_row(const ImageView& row, std::span<std::byte> out) { std::ranges::copy(row.data, out.begin()); }

}  // namespace

ImageShape read_shape(Bytes bytes) { return shape_of(read_contents(bytes, true)); }

Image decode(Bytes bytes) {
  const Contents contents = read_contents(bytes, false);
  Image image = blank_image(shape_of(contents));
  read_pixels(contents, copy_row, image.data);
  image.metadata = read_text(contents.text);
  return image;
}

void decode_rgba8(Bytes bytes, std::span<std::byte> out) {
  read_pixels(read_contents(bytes, false), convert_to_rgba8, out);
}

}  // namespace tripod::image::png
