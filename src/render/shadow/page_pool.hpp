#pragma once

#include <map>

#include "render/shadow/light_map.hpp"

namespace tripod::render {

/// The pages that are resident, and the memory that holds them. It grows to hold what two frames use.
class PagePool {
 public:
  explicit PagePool(gpu::Commands& commands) : commands_(commands) {}

  /// Forgets every page, and keeps the memory.
  void clear();
  void begin_frame() { ++frame_; }

  /// Makes room for `pages`, and keeps those of them that are resident. Past `budget`, recent pages go too.
  void reserve(std::span<const Page> pages, std::size_t budget);
  std::optional<std::uint32_t> slot_of(const Page& page) const;
  /// Takes a slot that reserve() has freed. Returns the view, with its slot, for the caller to draw.
  glsl::View add(const Page& page, glsl::View view);

  /// In the order in which drop_if() visits them.
  std::vector<glsl::View> views() const;
  /// Returns how many pages `is_stale(page)` held for.
  std::size_t drop_if(const std::function<bool(const Page&)>& is_stale);

  std::size_t size() const { return resident_.size(); }
  std::uint64_t address() const { return depths_.address; }

 private:
  struct Resident {
    glsl::View view;
    std::uint64_t frame;    ///< In which it was last wanted,
    std::uint64_t request;  ///< and by which call of reserve().
  };

  void evict(std::size_t free_slots, std::uint64_t before_frame);
  void grow(std::size_t slots);

  gpu::Commands& commands_;
  gpu::Buffer depths_;
  std::map<Page, Resident> resident_;
  std::vector<std::uint32_t> free_;
  std::size_t slots_ = 0;
  std::uint64_t frame_ = 1;
  std::uint64_t request_ = 0;
};

}  // namespace tripod::render
