#include <bit>

#include "image/compare/change_grid.hpp"

namespace tripod::image {
namespace {

/// A region as it grows, with inclusive-exclusive bounds.
struct Group {
  std::uint32_t left = ~0U, top = ~0U, right = 0, bottom = 0;
  std::uint64_t pixels = 0;
  double max_delta = 0;
  double total_delta = 0;

  void add(const Cell& cell, std::uint64_t mask, std::uint32_t x, std::uint32_t y) {
    std::uint8_t columns = 0;
    for (std::uint64_t rest = mask; rest != 0; rest >>= Cell::side) columns |= rest;
    left = std::min(left, x + std::countr_zero(columns));
    right = std::max(right, x + std::bit_width(columns));
    top = std::min(top, y + std::countr_zero(mask) / Cell::side);
    bottom = std::max(bottom, y + Cell::side - std::countl_zero(mask) / Cell::side);
    pixels += std::popcount(mask);
    max_delta = std::max<double>(max_delta, cell.max_delta);
    total_delta += cell.total_delta;
  }
};

/// Gathers the cells connected to `start`, corners included, and marks them in `taken`.
Group flood(const ChangeGrid& grid, std::uint64_t Cell::* mask, std::size_t start, std::vector<bool>& taken) {
  Group group;
  taken[start] = true;
  for (std::vector pending{start}; !pending.empty();) {
    const Cell& cell = grid.cells[pending.back()];
    const std::size_t column = pending.back() % grid.columns;
    const std::size_t row = pending.back() / grid.columns;
    pending.pop_back();
    group.add(cell, cell.*mask, column * Cell::side, row * Cell::side);
    for (std::size_t y = std::max(row, 1UZ) - 1; y < std::min(grid.rows, row + 2); ++y) {
      for (std::size_t x = std::max(column, 1UZ) - 1; x < std::min(grid.columns, column + 2); ++x) {
        const std::size_t index = y * grid.columns + x;
        if (taken[index] || grid.cells[index].*mask == 0) continue;
        taken[index] = true;
        pending.push_back(index);
      }
    }
  }
  return group;
}

}  // namespace

std::vector<ChangedRegion> changed_regions(const ChangeGrid& grid) {
  const auto mask = grid.totals.outliers > 0 ? &Cell::outliers : &Cell::changed;
  std::vector<Group> groups;
  std::vector<bool> taken(grid.cells.size());
  for (std::size_t index = 0; index < grid.cells.size(); ++index) {
    if (grid.cells[index].*mask != 0 && !taken[index]) groups.push_back(flood(grid, mask, index, taken));
  }
  std::ranges::stable_sort(groups, std::greater{}, &Group::total_delta);

  std::vector<ChangedRegion> regions;
  regions.reserve(groups.size());
  for (const Group& group : groups) {
    regions.push_back({.box = {group.left, group.top, group.right - group.left, group.bottom - group.top},
                       .pixels = group.pixels,
                       .max_delta = group.max_delta});
  }
  return regions;
}

}  // namespace tripod::image
