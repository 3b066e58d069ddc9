// On texture and noise, ISA-L is within a few percent of a thorough search for matches, and ten times as quick. On flat
// and smooth areas it can be several times larger, and there the search is cheap: zlib-ng does those again.
#include "image/codecs/png_deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <zlib-ng.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "image/codecs/scratch.hpp"

namespace tripod::image::png {
namespace {

Bytes deflate_quickly(std::span<std::uint8_t> input, bool is_last, std::span<std::uint8_t> output) {
  thread_local Scratch tables;
  std::uint8_t* start = output.data();
  // Given no history, ISA-L's level 1 hashes its own stream's address in place of the third byte, and its output then
  // varies between runs. So the first byte goes out as a stored block, and is the history of the rest.
  const std::array<std::uint8_t, 6> first_block{0, 1, 0, 0xFE, 0xFF, input.front()};
  std::ranges::copy(first_block, start);
  isal_zstream stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.level_buf = tables.at_least(stream.level_buf_size);
  stream.flush = is_last ? NO_FLUSH : FULL_FLUSH;
  stream.end_of_stream = is_last;
  stream.next_in = input.data() + 1;
  stream.avail_in = input.size() - 1;
  stream.next_out = start + first_block.size();
  stream.avail_out = output.size() - first_block.size();
  isal_deflate_set_dict(&stream, input.data(), 1);
  const int status = isal_deflate(&stream);
  if (status != COMP_OK || stream.avail_in > 0 || stream.avail_out == 0) fail("deflate failed ({})", status);
  return std::as_bytes(std::span(start, stream.next_out));
}

Bytes deflate_thoroughly(std::span<std::uint8_t> input, bool is_last, std::span<std::uint8_t> output, int level) {
  zng_stream stream{.next_in = input.data(),
                    .avail_in = static_cast<std::uint32_t>(input.size()),
                    .next_out = output.data(),
                    .avail_out = static_cast<std::uint32_t>(output.size())};
  int status = zng_deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  if (status == Z_OK) status = zng_deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
  zng_deflateEnd(&stream);
  if (status != (is_last ? Z_STREAM_END : Z_OK) || stream.avail_out == 0) fail("deflate failed ({})", status);
  return std::as_bytes(output.first(stream.total_out));
}

/// Whether three quarters of the residuals that are not 0 are within 2 of it.
bool is_smooth(std::span<const std::uint8_t> residuals) {
  std::uint32_t any = 0, large = 0;
  for (const std::uint8_t residual : residuals) {
    any += residual != 0;
    large += static_cast<std::uint8_t>(residual + 2) > 4;
  }
  return large < any / 4;
}

}  // namespace

Bytes deflate(std::span<std::uint8_t> input, bool is_last) {
  thread_local Scratch scratch;
  const std::size_t room = 2 * input.size() + 1024;
  const std::span output(scratch.at_least(room), room);
  const Bytes quick = deflate_quickly(input, is_last, output);
  const std::size_t ratio = input.size() / quick.size();
  if (ratio >= 16) return deflate_thoroughly(input, is_last, output, 6);
  return ratio >= 7 || (ratio >= 3 && is_smooth(input)) ? deflate_thoroughly(input, is_last, output, 4) : quick;
}

}  // namespace tripod::image::png
