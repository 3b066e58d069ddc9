#include "host/settling.hpp"

#include "base/format.hpp"
#include "image/statistics.hpp"

namespace tripod::host {

void Settling::add(std::uint32_t frames, render::Picture picture) {
  Convergence::Step step{.frames = frames, .mean = image::mean_level(picture.view())};
  if (!result_.steps.empty()) {
    step.change = image::frame_change(last_.view(), picture.view()).mean;
    if (*step.change >= result_.tolerance) {
      result_.settled_at.reset();
    } else if (!result_.settled_at) {
      result_.settled_at = result_.steps.back().frames;
    }
  }
  result_.steps.push_back(step);
  last_ = std::move(picture);
}

bool Settling::is_convincing() const {
  // A slow drift hides under the tolerance in the first few frames.
  constexpr std::uint32_t least_frames = 64;
  return result_.settled_at && result_.steps.back().frames >= std::max(least_frames, 4 * *result_.settled_at);
}

std::optional<Error> Settling::failure() const {
  if (result_.settled_at) return std::nullopt;
  const Convergence::Step& last = result_.steps.back();
  return Error(
      ErrorCode::check_failed,
      formatted("the picture has not settled within the cap of {} frames: it changed by {:.3g}/255 over the last "
                "doubling, and the tolerance is {:.3g}/255 (stop what moves, or raise --max-frames)",
                last.frames, last.change.value_or(0), result_.tolerance));
}

}  // namespace tripod::host
