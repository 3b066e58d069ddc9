#include "render/trace/hierarchy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "base/parallel.hpp"

namespace tripod::render {
namespace {

constexpr int bin_count = 16;
constexpr std::uint32_t least_parallel_items = 8192;
constexpr float grid_steps = 65535;
/// Boxes grow by a step of the grid, which covers the rounding of the rays that test them.
constexpr float grid_margin = 2;

double half_area(const Extent& box) {
  const glm::dvec3 size = glm::max(box.high - box.low, 0.0F);
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

glm::vec3 centre_of(const Extent& box) { return box.low * 0.5F + box.high * 0.5F; }

struct Bin {
  Extent box;
  std::uint32_t items = 0;

  void add(const Bin& other) {
    box.add(other.box);
    items += other.items;
  }
  double cost() const { return half_area(box) * items; }
};

/// The items of the bins up to `last_bin` go first.
struct Cut {
  int axis = 0;
  int last_bin = 0;
  double cost = std::numeric_limits<double>::infinity();
};

Cut cheapest_cut(const std::array<Bin, bin_count>& bins, int axis) {
  std::array<Bin, bin_count> after{};
  for (int i = bin_count - 1; i > 0; --i) (after[i - 1] = after[i]).add(bins[i]);
  Cut best;
  Bin before;
  for (int i = 0; i < bin_count - 1; ++i) {
    before.add(bins[i]);
    if (bins[i].items == 0 || after[i].items == 0) continue;
    if (const double cost = before.cost() + after[i].cost(); cost < best.cost) best = {axis, i, cost};
  }
  return best;
}

/// Reorders the items, and returns how many go first: 0 if nothing tells them apart.
std::size_t partition(std::span<const Extent> boxes, std::span<std::uint32_t> items) {
  Extent centres;
  for (const std::uint32_t item : items) centres.add(centre_of(boxes[item]));
  const glm::vec3 scale = (bin_count - 0.01F) / glm::max(centres.high - centres.low, 1e-30F);
  const auto bins_of = [&](std::uint32_t item) {
    return glm::clamp(glm::ivec3((centre_of(boxes[item]) - centres.low) * scale), 0, bin_count - 1);
  };
  std::array<std::array<Bin, bin_count>, 3> bins{};
  for (const std::uint32_t item : items) {
    const glm::ivec3 bin = bins_of(item);
    for (int axis = 0; axis < 3; ++axis) bins[axis][bin[axis]].add({boxes[item], 1});
  }
  const Cut cut =
      std::ranges::min({cheapest_cut(bins[0], 0), cheapest_cut(bins[1], 1), cheapest_cut(bins[2], 2)}, {}, &Cut::cost);
  if (cut.cost == Cut().cost) return 0;
  return items.size() -
         std::ranges::partition(items, [&](auto item) { return bins_of(item)[cut.axis] <= cut.last_bin; }).size();
}

}  // namespace

Hierarchy::Hierarchy(std::span<const Extent> boxes, std::uint32_t leaf_items)
    : leaf_items_(leaf_items), order_(boxes.size()), children_(boxes.size()) {
  std::ranges::iota(order_, 0U);
  root_ = split(boxes, 0, boxes.size(), 0);
}

std::uint32_t Hierarchy::split(std::span<const Extent> boxes, std::uint32_t begin, std::uint32_t end,
                               std::uint32_t depth) {
  const std::uint32_t count = end - begin;
  if (count <= leaf_items_) return glsl::link_leaf | begin << 3 | count;
  const bool only_halving_fits = depth + std::bit_width(count) >= glsl::max_tree_depth;
  const std::uint32_t first = only_halving_fits ? 0 : partition(boxes, std::span(order_).subspan(begin, count));
  const std::uint32_t middle = begin + (first > 0 ? first : count / 2);
  const auto split_side = [&](std::size_t side) {
    if (side == 0) children_[middle].first = split(boxes, begin, middle, depth + 1);
    if (side == 1) children_[middle].second = split(boxes, middle, end, depth + 1);
  };
  if (count >= least_parallel_items) {
    parallel_for(2, split_side);
  } else {
    split_side(0);
    split_side(1);
  }
  return middle;
}

PackedHierarchy Hierarchy::pack(std::span<const Extent> boxes) const {
  PackedHierarchy packed;
  if (boxes.empty()) return packed;
  for (const Extent& box : boxes) packed.extent.add(box);
  const glm::vec3 size = packed.extent.high - packed.extent.low;
  // One scale for all axes, and steps that a float can tell apart so far from the origin.
  const glm::vec3 least = glm::max(glm::abs(packed.extent.low), glm::abs(packed.extent.high)) / 64.0F;
  const float side = std::max({size.x, size.y, size.z, least.x, least.y, least.z, 1e-20F});
  packed.scale = (grid_steps - 4 * grid_margin) / side;
  packed.origin = packed.extent.low - 2 * grid_margin / packed.scale;
  packed.root = pack(boxes, root_, packed).first;
  return packed;
}

std::pair<std::uint32_t, Extent> Hierarchy::pack(std::span<const Extent> boxes, std::uint32_t link,
                                                 PackedHierarchy& out) const {
  Extent whole;
  if ((link & glsl::link_leaf) != 0) {
    for (const std::uint32_t item : std::span(order_).subspan((link ^ glsl::link_leaf) >> 3, link & 7))
      whole.add(boxes[item]);
    return {link, whole};
  }
  const auto on_grid = [&](const glm::vec3& point, float margin) {
    return glm::uvec3(glm::clamp((point - out.origin) * out.scale + margin, 0.0F, grid_steps));
  };
  const std::size_t index = out.nodes.size();
  out.nodes.emplace_back();
  for (int side = 0; side < 2; ++side) {
    const auto [child, box] = pack(boxes, side == 0 ? children_[link].first : children_[link].second, out);
    const glm::uvec3 low = on_grid(box.low, 1 - grid_margin), high = on_grid(box.high, grid_margin);
    for (int axis = 0; axis < 3; ++axis) out.nodes[index].boxes[3 * side + axis] = low[axis] | high[axis] << 16;
    out.nodes[index].links[side] = child;
    out.area += half_area({low, high});
    whole.add(box);
  }
  return {index, whole};
}

}  // namespace tripod::render
