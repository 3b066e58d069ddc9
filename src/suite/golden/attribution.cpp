#include "suite/golden/attribution.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "host/json.hpp"

namespace tripod::suite {
namespace {

using Ids = std::span<const std::uint32_t>;
using Mask = std::vector<bool>;
using Tally = std::map<std::uint32_t, std::uint64_t>;

constexpr const char* names_key = "TripodNodes";
constexpr std::string_view material_passes[] = {"albedo",    "roughness", "metallic",     "emissive",
                                                "occlusion", "alpha",     "transmission", "clearcoat"};

Ids ids_of(const ImageView& image) {
  return {reinterpret_cast<const std::uint32_t*>(image.data.data()), image.shape.pixel_count()};
}

bool holds_ids(const ImageShape& shape) { return shape.type == SampleType::u32 && shape.channels == 1; }

std::set<std::uint32_t> distinct(Ids ids) {
  std::set<std::uint32_t> found;
  std::ranges::unique_copy(ids, std::inserter(found, found.end()));
  return found;
}

const std::string& name_in(const Names& names, std::uint32_t id) {
  static const std::string unnamed;
  const auto found = names.find(id);
  return found == names.end() ? unnamed : found->second;
}

Names recorded_names(const Image& ids) {
  Names names;
  if (!ids.metadata.contains(names_key)) return names;
  for (const host::Json& entry : host::Json::parse(ids.metadata.at(names_key), nullptr, false)) {
    if (entry.is_array() && entry.size() == 2 && entry[0].is_number_unsigned() && entry[1].is_string())
      names[entry[0]] = entry[1];
  }
  return names;
}

/// The pixel if it is accepted, else a neighbour that is. Ids and guides are sampled at a pixel's centre, so an
/// antialiased edge reaches one pixel further than they do.
template <class Accept>
std::optional<std::size_t> at_or_beside(std::size_t pixel, const ImageShape& shape, Accept accept) {
  if (accept(pixel)) return pixel;
  const std::size_t x = pixel % shape.width, y = pixel / shape.width;
  for (std::size_t row = y - (y > 0); row <= y + 1 && row < shape.height; ++row) {
    for (std::size_t column = x - (x > 0); column <= x + 1 && column < shape.width; ++column) {
      if (accept(row * shape.width + column)) return row * shape.width + column;
    }
  }
  return std::nullopt;
}

void mark_changes(const ComparedPass& pass, double past, Mask& mask) {
  const auto deltas = pass.diff.comparison.deltas.samples<std::uint8_t>();
  for (std::size_t i = 0; i < deltas.size(); ++i) mask[i] = mask[i] || deltas[i] > std::min(past, 254.0);
}

std::vector<Share> largest_first(std::vector<Share> shares, std::size_t total) {
  for (Share& share : shares) share.share = static_cast<double>(share.pixels) / static_cast<double>(total);
  std::ranges::stable_sort(shares, std::greater(), &Share::pixels);
  return shares;
}

std::vector<Share> shares_of(const Tally& tally, const Names& names, std::size_t total) {
  std::vector<Share> shares;
  for (const auto& [id, pixels] : tally)
    shares.push_back(id == 0 ? Share{std::nullopt, "background", pixels} : Share{id - 1, name_in(names, id), pixels});
  return largest_first(std::move(shares), total);
}

/// The id golden, against the ids of today. Adding or removing a node renumbers others, so a name outranks a number.
class FormerNodes {
 public:
  FormerNodes(const Image& golden, const Identities& now)
      : then_(ids_of(golden)),
        now_(ids_of(now.nodes)),
        names_then_(recorded_names(golden)),
        names_now_(now.node_names) {
    for (const std::uint32_t id : distinct(now_)) names_in_view_.insert(name_in(names_now_, id));
    for (const std::string& name : names_then_ | std::views::values) names_in_golden_.insert(name);
  }

  bool replaced(std::size_t pixel) const { return !is_same_node(then_[pixel], now_[pixel]); }

  /// Marks the whole of each node whose outline changed.
  void mark_moved(Mask& mask) const {
    std::set<std::uint32_t> moved;
    for (std::size_t i = 0; i < mask.size(); ++i) {
      if (now_[i] != 0 && replaced(i)) moved.insert(now_[i]);
    }
    for (std::size_t i = 0; i < mask.size(); ++i) mask[i] = mask[i] || moved.contains(now_[i]);
  }

  std::vector<Share> under(std::span<const std::size_t> pixels) const {
    Tally tally;
    for (const std::size_t pixel : pixels) {
      if (then_[pixel] != 0 && replaced(pixel)) ++tally[then_[pixel]];
    }
    std::vector<Share> shares = shares_of(tally, names_then_, pixels.size());
    const std::set<std::uint32_t> in_view = distinct(now_);
    for (Share& share : shares)
      share.vanished = share.name.empty() ? !in_view.contains(*share.index + 1) : !names_in_view_.contains(share.name);
    return shares;
  }

 private:
  bool is_same_node(std::uint32_t then, std::uint32_t now) const {
    const std::string &old_name = name_in(names_then_, then), &new_name = name_in(names_now_, now);
    if (old_name == new_name) return then == now || !old_name.empty();
    const bool is_renamed = !names_in_view_.contains(old_name) && !names_in_golden_.contains(new_name);
    return then == now && (is_renamed || old_name.empty());
  }

  Ids then_, now_;
  Names names_then_;
  const Names& names_now_;
  std::set<std::string> names_in_view_, names_in_golden_;
};

/// Where the goldens show that one kind of thing changed; absent if none of them could show it.
struct Witnesses {
  std::optional<Mask> geometry;
  std::optional<Mask> material;
};

Witnesses hear_witnesses(std::span<const ComparedPass> passes, const std::optional<FormerNodes>& former,
                         std::size_t pixel_count) {
  Witnesses witnesses;
  const auto begun = [&](std::optional<Mask>& mask) -> Mask& { return mask ? *mask : mask.emplace(pixel_count); };
  const bool has_depth = std::ranges::contains(passes, "depth", &ComparedPass::name);
  for (const ComparedPass& pass : passes) {
    const double noise = pass.diff.tolerance.channel;
    if (pass.name == "depth" || pass.name == "geometric_normal" || (pass.name == "normal" && !has_depth) ||
        (pass.name == "id" && !former)) {
      mark_changes(pass, noise, begun(witnesses.geometry));
    } else if (std::ranges::contains(material_passes, pass.name)) {
      mark_changes(pass, 0, begun(witnesses.material));
    }
  }
  if (former) {
    if (!witnesses.geometry) former->mark_moved(begun(witnesses.geometry));
    for (std::size_t i = 0; i < pixel_count; ++i)
      (*witnesses.geometry)[i] = (*witnesses.geometry)[i] || former->replaced(i);
  }
  return witnesses;
}

std::vector<Share> causes_of(std::span<const std::size_t> pixels, std::span<const ComparedPass> passes,
                             const std::optional<FormerNodes>& former, const ImageShape& shape) {
  const auto [geometry, material] = hear_witnesses(passes, former, shape.pixel_count());
  if (!geometry && !material) return {};
  // A normal that turns where the surface stays put is a normal map's doing.
  std::optional<Mask> normals;
  if (const auto pass = std::ranges::find(passes, "normal", &ComparedPass::name); pass != passes.end())
    mark_changes(*pass, pass->diff.tolerance.channel, normals.emplace(shape.pixel_count()));
  const auto cause_at = [&](std::size_t pixel) -> std::string_view {
    const auto saw = [&](const std::optional<Mask>& mask) {
      return mask && at_or_beside(pixel, shape, [&](std::size_t at) { return (*mask)[at]; });
    };
    if (saw(geometry)) return "geometry";
    if (saw(material) || saw(normals)) return geometry ? "material" : "geometry or material";
    return !geometry ? "geometry or lighting" : !material ? "material or lighting" : "lighting";
  };
  std::map<std::string_view, std::uint64_t> tally;
  for (const std::size_t pixel : pixels) ++tally[cause_at(pixel)];
  std::vector<Share> shares;
  shares.reserve(tally.size());
  for (const auto& [cause, count] : tally) shares.push_back({.name = std::string(cause), .pixels = count});
  return largest_first(std::move(shares), pixels.size());
}

std::vector<std::size_t> pixels_to_explain(const ComparedPass& changed, std::size_t pixel_count) {
  Mask mask(pixel_count);
  mark_changes(changed, changed.diff.comparison.outliers > 0 ? changed.diff.tolerance.channel : 0, mask);
  std::vector<std::size_t> pixels;
  for (std::size_t i = 0; i < pixel_count; ++i) {
    if (mask[i]) pixels.push_back(i);
  }
  return pixels;
}

}  // namespace

Attribution attribute(const ComparedPass& changed, std::span<const ComparedPass> passes, const Identities& now) {
  const ImageShape& shape = now.nodes.shape;
  const std::vector<std::size_t> pixels = pixels_to_explain(changed, shape.pixel_count());
  const Ids node_ids = ids_of(now.nodes), material_ids = ids_of(now.materials);
  Tally nodes, materials;
  for (const std::size_t pixel : pixels) {
    const std::size_t at = at_or_beside(pixel, shape, [&](std::size_t i) { return node_ids[i] != 0; }).value_or(pixel);
    ++nodes[node_ids[at]];
    ++materials[material_ids[at]];
  }
  std::optional<FormerNodes> former;
  for (const ComparedPass& pass : passes) {
    if (pass.name == "id" && holds_ids(pass.golden.shape)) former.emplace(pass.golden, now);
  }
  return {.nodes = shares_of(nodes, now.node_names, pixels.size()),
          .materials = shares_of(materials, now.material_names, pixels.size()),
          .former_nodes = former ? former->under(pixels) : std::vector<Share>(),
          .causes = causes_of(pixels, passes, former, shape)};
}

void record_node_names(Image& ids, const Names& names) {
  if (!holds_ids(ids.shape)) return;
  host::Json entries = host::Json::array();
  for (const std::uint32_t id : distinct(ids_of(ids))) {
    if (names.contains(id)) entries.push_back({id, names.at(id)});
  }
  ids.metadata[names_key] = host::dump(entries);
}

}  // namespace tripod::suite
