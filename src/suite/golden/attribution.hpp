#pragma once

#include "suite/golden/results.hpp"

namespace tripod::suite {

/// By id: a node's or material's index + 1.
using Names = std::map<std::uint32_t, std::string>;

/// One frame's `id` and `material_id` values.
struct Identities {
  ImageView nodes;
  ImageView materials;
  const Names& node_names;
  const Names& material_names;
};

/// A pass of that frame, compared with a golden of its size.
struct ComparedPass {
  std::string_view name;
  const Image& golden;
  const ImageDiff& diff;  ///< With its deltas.
};

/// Explains the changed pixels of `changed`, or its outliers if it has any. `passes` are all that the frame keeps.
Attribution attribute(const ComparedPass& changed, std::span<const ComparedPass> passes, const Identities& now);

/// Stores the names of the nodes that an image of ids shows, so that as a golden it can name one that is gone.
void record_node_names(Image& ids, const Names& names);

}  // namespace tripod::suite
