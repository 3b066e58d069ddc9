// Any bytes must decode as KTX2 or be refused with an Error. tests/image/ktx2 makes a good first corpus.
#include "image/ktx2/ktx2.hpp"

#include "tripod/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const tripod::Bytes bytes = std::as_bytes(std::span(data, size));
  try {
    // Larger pictures only slow the search.
    if (tripod::image::ktx2::read_shape(bytes).pixel_count() <= 1 << 18) tripod::image::ktx2::decode(bytes);
  } catch (const tripod::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
