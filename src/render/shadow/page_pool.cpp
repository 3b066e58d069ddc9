#include "render/shadow/page_pool.hpp"

#include <algorithm>
#include <ranges>

namespace tripod::render {
namespace {

constexpr std::size_t page_bytes = sizeof(float) * glsl::page_texels;

}  // namespace

void PagePool::clear() {
  resident_.clear();
  free_.clear();
  slots_ = 0;
}

void PagePool::reserve(std::span<const Page> pages, std::size_t budget) {
  ++request_;
  std::size_t missing = 0;
  for (const Page& page : pages) {
    const auto found = resident_.find(page);
    missing += found == resident_.end();
    if (found != resident_.end()) std::tie(found->second.frame, found->second.request) = std::pair(frame_, request_);
  }
  evict(missing, frame_ - 1);
  if (free_.size() >= missing) return;
  const std::size_t needed = resident_.size() + missing;
  grow(std::max(std::min(needed + needed / 2, budget), pages.size()));
  evict(missing, frame_ + 1);
}

/// Least recently wanted first, and never one that the current request wants.
void PagePool::evict(std::size_t free_slots, std::uint64_t before_frame) {
  if (free_.size() >= free_slots) return;
  std::vector<std::pair<std::uint64_t, Page>> candidates;
  for (const auto& [page, resident] : resident_)
    if (resident.frame < before_frame && resident.request < request_) candidates.emplace_back(resident.request, page);
  std::ranges::sort(candidates);
  for (const auto& [request, page] : candidates | std::views::take(free_slots - free_.size()))
    free_.push_back(resident_.extract(page).mapped().view.slot);
}

void PagePool::grow(std::size_t slots) {
  if (slots * page_bytes > depths_.size) {
    const gpu::Buffer old = std::exchange(depths_, {});
    commands_.reserve(depths_, slots * page_bytes);
    commands_.barrier();
    if (!resident_.empty()) commands_.copy(old, depths_, slots_ * page_bytes);
    commands_.barrier();
  }
  // The lowest go first, so the software device never touches the memory of the spare ones.
  for (std::size_t slot = slots; slot > slots_; --slot) free_.push_back(slot - 1);
  slots_ = std::max(slots_, slots);
}

std::optional<std::uint32_t> PagePool::slot_of(const Page& page) const {
  const auto found = resident_.find(page);
  return found == resident_.end() ? std::nullopt : std::optional(found->second.view.slot);
}

glsl::View PagePool::add(const Page& page, glsl::View view) {
  view.slot = free_.back();
  free_.pop_back();
  resident_.emplace(page, Resident{view, frame_, request_});
  return view;
}

std::vector<glsl::View> PagePool::views() const {
  return resident_ | std::views::values | std::views::transform(&Resident::view) | std::ranges::to<std::vector>();
}

std::size_t PagePool::drop_if(const std::function<bool(const Page&)>& is_stale) {
  return std::erase_if(resident_, [&](const auto& entry) {
    const bool stale = is_stale(entry.first);
    if (stale) free_.push_back(entry.second.view.slot);
    return stale;
  });
}

}  // namespace tripod::render
