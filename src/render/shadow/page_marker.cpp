#include "render/shadow/page_marker.hpp"

#include <ranges>

#include "base/error.hpp"
#include "render/raster/rasteriser.hpp"

namespace tripod::render {
namespace {

/// As many as first_cell() tells apart.
constexpr std::uint32_t max_cells = 1 << 22;

}  // namespace

std::vector<glm::uvec2> PageMarker::mark(std::uint64_t shadows, const Receivers& receivers) {
  commands_.label("shadow.mark");
  for (; cells_ <= max_cells; cells_ *= 4) {
    const std::size_t bytes = sizeof(glm::uvec2) * (cells_ + 1);
    commands_.reserve(marks_, bytes);
    commands_.fill(marks_, 0, bytes);
    commands_.barrier();
    const glsl::MarkParameters parameters{.shadows = shadows,
                                          .window = receivers.window,
                                          .fragments = receivers.fragments,
                                          .ground = receivers.ground.value_or(glsl::GroundPlane{}),
                                          .marks = marks_.address,
                                          .mark_mask = cells_ - 1};
    kernels_.run(kernel(receivers.samples, false), parameters, receivers.fragments.count);
    if (receivers.ground)
      kernels_.run(kernel(receivers.samples, true), parameters, block_order_count(receivers.window));
    const std::span<const glm::uvec2> cells = commands_.read_now<glm::uvec2>(marks_, cells_ + 1);
    if (const bool overflowed = cells.back().x != 0; overflowed) continue;
    return cells | std::views::filter([](const glm::uvec2& name) { return name.y != 0; }) |
           std::ranges::to<std::vector>();
  }
  cells_ = max_cells;
  fail("the view wants millions of shadow pages; give the lights a range, or cast shadows from fewer");
}

}  // namespace tripod::render
