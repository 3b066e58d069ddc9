// Any bytes must decode as a Radiance, NumPy or PNG file, or be refused with an Error.
#include <bit>

#include "image/codecs/codecs.hpp"
#include "image/codecs/png_chunks.hpp"
#include "image/simd.hpp"
#include "tripod/error.hpp"

namespace {

using namespace tripod;

/// The same chunks with the right CRCs, which the search would otherwise never get past.
std::vector<std::byte> with_valid_crcs(Bytes file) {
  const Bytes signature = bytes_of(image::png::signature);
  std::vector<std::byte> mended(signature.begin(), signature.end());
  for (Bytes rest = file.subspan(signature.size()); rest.size() >= image::png::chunk_overhead;) {
    const std::size_t size = std::byteswap(image::load_unaligned<std::uint32_t>(rest.data()));
    if (size > rest.size() - image::png::chunk_overhead) break;
    image::png::append_chunk(mended, {text_of(rest.subspan(4, 4)), rest.subspan(8, size)});
    rest = rest.subspan(size + image::png::chunk_overhead);
  }
  return mended;
}

/// Larger pictures only slow the search.
bool is_small(const ImageShape& shape) { return shape.pixel_count() <= 1 << 16; }

void decode_png(Bytes file) {
  const ImageShape shape = image::png::read_shape(file);
  if (!is_small(shape)) return;
  image::png::decode(file);
  std::vector<std::byte> rgba(shape.pixel_count() * 4);
  image::png::decode_rgba8(file, rgba);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Bytes bytes = std::as_bytes(std::span(data, size));
  try {
    if (text_of(bytes).starts_with(image::png::signature)) {
      decode_png(with_valid_crcs(bytes));
      decode_png(bytes);
    } else if (text_of(bytes).starts_with("\x93NUMPY")) {
      image::npy::decode(bytes);
    } else if (is_small(image::hdr::read_shape(bytes))) {
      image::hdr::decode(bytes);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
