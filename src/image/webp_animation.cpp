#include "image/webp_animation.hpp"

#include <webp/mux.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "image/codecs/codecs.hpp"
#include "image/pixels.hpp"

namespace tripod::image {
namespace {

void check(WebPMuxError status) {
  if (status != WEBP_MUX_OK) fail("the WebP animation could not be assembled ({})", static_cast<int>(status));
}

/// Durations are whole milliseconds, so each is rounded such that the error does not add up.
int duration_ms(std::size_t index, double seconds_per_frame) {
  // Browsers show a frame of 10 ms or less for 100 ms, and the field has 24 bits.
  const double step = std::min(std::max(11.0, 1000 * seconds_per_frame), 16e6);
  const auto frame = static_cast<double>(index);
  return static_cast<int>(std::round(step * (frame + 1)) - std::round(step * frame));
}

}  // namespace

std::vector<std::byte> animate_webp(std::span<const std::vector<std::byte>> frames, double seconds_per_frame) {
  if (frames.empty()) fail("an animation needs at least one frame");
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxNew(), WebPMuxDelete);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (const auto mismatch = size_mismatch(webp::read_shape(frames[0]), webp::read_shape(frames[i]))) {
      fail("frames 0 and {} of the animation: {}", i, *mismatch);
    }
    const WebPMuxFrameInfo frame{
        .bitstream = {reinterpret_cast<const std::uint8_t*>(frames[i].data()), frames[i].size()},
        .duration = duration_ms(i, seconds_per_frame),
        .id = WEBP_CHUNK_ANMF,
        .dispose_method = WEBP_MUX_DISPOSE_NONE,
        .blend_method = WEBP_MUX_NO_BLEND};
    check(WebPMuxPushFrame(mux.get(), &frame, 0));
  }
  const WebPMuxAnimParams for_ever{.bgcolor = 0, .loop_count = 0};
  check(WebPMuxSetAnimationParams(mux.get(), &for_ever));
  WebPData file{};
  const std::unique_ptr<WebPData, decltype(&WebPDataClear)> owner(&file, WebPDataClear);
  check(WebPMuxAssemble(mux.get(), &file));
  const Bytes bytes = std::as_bytes(std::span(file.bytes, file.size));
  return {bytes.begin(), bytes.end()};
}

}  // namespace tripod::image
