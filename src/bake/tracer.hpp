#pragma once

#include <optional>

#include "bake/palette.hpp"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace tripod::bake {

inline constexpr float endless = 1e30F;

struct Ray {
  vec3 origin{0};
  vec3 direction{0};  ///< Of unit length.
  float reach = endless;
  std::uint64_t seed = 0;  ///< Decides which partly transparent surfaces stop it.
};

struct Hit {
  Spot spot;
  float distance = 0;
  bool back = false;
};

/// Finds what rays hit, with the same answer on every processor. Embree narrows the search to a few triangles, but its
/// own test of them rounds by the instruction set and settles ties by the shape of its tree, so that test is ours.
class Tracer {
 public:
  Tracer(const Surfaces& surfaces, const Palette& palette);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  std::optional<Hit> nearest(const Ray& ray) const;
  bool blocked(const Ray& ray) const;
  /// The share of such rays that are not blocked, whatever their seeds.
  float clear_share(const Ray& ray) const;

 private:
  struct Query;

  void find_any(Query& query) const;

  const Surfaces& surfaces_;
  const Palette& palette_;
  std::vector<std::uint8_t> solid_;      ///< By part.
  std::shared_ptr<RTCDeviceTy> device_;  ///< Must outlive the tree.
  std::shared_ptr<RTCSceneTy> tree_;
};

}  // namespace tripod::bake
