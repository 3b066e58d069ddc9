// Uses libjpeg-turbo's classic interface, which alone can tell a harmless warning from lost pixels.
#include <algorithm>
#include <cstdio>

// These need <cstdio> first, and come in this order.
#include <jpeglib.h>

#include <jerror.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/codecs/codecs.hpp"
#include "image/pixels.hpp"

namespace tripod::image::jpeg {
namespace {

[[noreturn]] void throw_library_error(j_common_ptr codec) {
  if (codec->err->msg_code == JWRN_JPEG_EOF) fail("the JPEG is truncated");
  char message[JMSG_LENGTH_MAX];
  codec->err->format_message(codec, message);
  fail("JPEG: {}", message);
}

void throw_if_pixels_are_lost(j_common_ptr codec, int level) {
  static constexpr int harmless[] = {JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL};
  if (level < 0 && !std::ranges::contains(harmless, codec->err->msg_code)) throw_library_error(codec);
}

/// Owns a compressor or a decompressor whose errors are thrown.
template <class Struct>
struct Codec : Struct {
  Codec() : Struct{} {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = throw_library_error;
    errors.emit_message = throw_if_pixels_are_lost;
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(this)); }

  jpeg_error_mgr errors{};
};

/// Each scan of a progressive file revisits the whole picture, however few bytes it takes.
void limit_scans(j_common_ptr codec) {
  if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > limits::jpeg_scans) {
    fail("the JPEG has more than {} scans", limits::jpeg_scans);
  }
}

class Decoder {
 public:
  explicit Decoder(Bytes bytes) {
    jpeg_create_decompress(&codec_);
    codec_.progress = &progress_;
    jpeg_mem_src(&codec_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&codec_, TRUE);
    check_size(codec_.image_width, codec_.image_height);
    // A Huffman code takes at least a bit for each 8x8 block.
    if (!codec_.arith_code && shape().pixel_count() / 512 > bytes.size()) {
      fail("the JPEG is truncated: {} bytes cannot hold {}x{} pixels", bytes.size(), shape().width, shape().height);
    }
  }

  ImageShape shape() const { return {codec_.image_width, codec_.image_height, has_inks() ? 4U : is_grey() ? 1U : 3U}; }

  /// `out` has the channels of shape(), or four.
  void read(std::span<std::byte> out) {
    if (!has_inks() && out.size() > shape().byte_size()) codec_.out_color_space = JCS_EXT_RGBA;
    codec_.dct_method = JDCT_ISLOW;
    jpeg_start_decompress(&codec_);
    auto* pixels = reinterpret_cast<std::uint8_t*>(out.data());
    const std::size_t stride = out.size() / codec_.output_height;
    if (stride != std::size_t{codec_.output_width} * codec_.output_components)
      fail("the JPEG is not grey, RGB or CMYK");
    std::vector<JSAMPROW> rows(codec_.output_height);
    for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = pixels + y * stride;
    while (codec_.output_scanline < rows.size()) {
      jpeg_read_scanlines(&codec_, &rows[codec_.output_scanline], rows.size() - codec_.output_scanline);
    }
    if (has_inks()) inks_to_rgba({pixels, out.size()});
  }

 private:
  bool is_grey() const { return codec_.num_components == 1; }
  bool has_inks() const { return codec_.num_components == 4; }

  /// CMYK is stored inverted, as Photoshop writes it: 255 is no ink.
  static void inks_to_rgba(std::span<std::uint8_t> pixels) {
    for (std::size_t i = 0; i < pixels.size(); i += 4) {
      for (std::size_t c = 0; c < 3; ++c) pixels[i + c] = (pixels[i + c] * pixels[i + 3] + 127) / 255;
      pixels[i + 3] = 255;
    }
  }

  Codec<jpeg_decompress_struct> codec_;
  jpeg_progress_mgr progress_{.progress_monitor = limit_scans};
};

/// Collects a compressor's output in a vector.
struct Destination : jpeg_destination_mgr {
  Destination() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr codec) { grow(codec); };
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr) {};
  }

  static boolean grow(j_compress_ptr codec) {
    auto& self = *static_cast<Destination*>(codec->dest);
    const std::size_t used = self.bytes.size();
    self.free_in_buffer = std::max<std::size_t>(used, 1 << 16);
    self.bytes.resize(used + self.free_in_buffer);
    self.next_output_byte = reinterpret_cast<JOCTET*>(&self.bytes[used]);
    return TRUE;
  }

  std::vector<std::byte> bytes;
};

}  // namespace

ImageShape read_shape(Bytes bytes) { return Decoder(bytes).shape(); }

Image decode(Bytes bytes) {
  Decoder decoder(bytes);
  Image image = blank_image(decoder.shape());
  decoder.read(image.data);
  return image;
}

void decode_rgba8(Bytes bytes, std::span<std::byte> out) { Decoder(bytes).read(out); }

std::vector<std::byte> encode(const ImageView& image) {
  const ImageShape& shape = image.shape;
  if (!is_opaque(image)) fail("JPEG cannot hold this picture's transparency (use .png or .webp)");
  if (shape.channels == 2) return encode(to_rgba8(image));

  Destination destination;
  Codec<jpeg_compress_struct> codec;
  jpeg_create_compress(&codec);
  codec.dest = &destination;
  codec.image_width = shape.width;
  codec.image_height = shape.height;
  codec.input_components = static_cast<int>(shape.channels);
  codec.in_color_space = shape.channels == 1 ? JCS_GRAYSCALE : shape.channels == 3 ? JCS_RGB : JCS_EXT_RGBX;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, 92, TRUE);
  // Full-resolution chroma: renders have sharp coloured edges.
  codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&codec, TRUE);
  for (std::size_t y = 0; y < shape.height; ++y) {
    auto* row = const_cast<JSAMPLE*>(row_of<JSAMPLE>(image, y));
    jpeg_write_scanlines(&codec, &row, 1);
  }
  jpeg_finish_compress(&codec);
  destination.bytes.resize(destination.bytes.size() - destination.free_in_buffer);
  return std::move(destination.bytes);
}

}  // namespace tripod::image::jpeg
