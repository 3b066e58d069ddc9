#pragma once

#include "bake/subject.hpp"
#include "base/hash.hpp"

namespace tripod::bake {

/// One thing that a bake depends on.
struct Mark {
  /// In the order in which changes are worth hearing of.
  enum class Aspect : std::uint32_t { environment, shape, light, place, material };

  Aspect aspect{};
  std::uint32_t node = 0;
  Hash hash;
};

/// Sorted by aspect and node. Names, cameras and what only changes highlights are no part of it.
using Fingerprint = std::vector<Mark>;

/// `environment` names the environment's content. Files keep the result, so it must stay the same for a given scene.
Fingerprint fingerprint_of(const Subject& subject, const Hash& environment);

/// Says what is different now, or nothing if all is the same.
std::string describe_changes(const Fingerprint& then, const Fingerprint& now, const scene::Scene& scene);

/// Names the first baked light, node or material that is not as it was when `posed`, a copy of `rest`, got its bake.
/// Empty if there is none.
std::string describe_drift(const scene::Scene& rest, const scene::Scene& posed);

}  // namespace tripod::bake
