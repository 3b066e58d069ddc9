// Any bytes are either refused with an Error, or give splats that keep the promises the renderer relies on.
#include "scene/ply.hpp"

#include <cmath>
#include <cstdlib>

#include "base/parallel.hpp"
#include "scene/bounds.hpp"
#include "scene/splats.hpp"
#include "tripod/error.hpp"

namespace {

using namespace tripod;
using namespace tripod::scene;

template <class Value>
bool holds_finite(const std::vector<Value>& values, std::size_t count) {
  const std::span floats(reinterpret_cast<const float*>(values.data()), std::span(values).size_bytes() / sizeof(float));
  return values.size() == count && std::ranges::all_of(floats, [](float value) { return std::isfinite(value); });
}

bool is_whole(const Geometry& cloud) {
  const std::size_t count = cloud.indices.size();
  const SplatHarmonics& harmonics = *cloud.splat_harmonics;
  return count > 0 && holds_finite(cloud.positions, count) && holds_finite(cloud.colors, count) &&
         holds_finite(cloud.splat_axes, count) &&
         harmonics.coefficients.size() == count * SplatHarmonics::stride(harmonics.degree) * sizeof(std::int16_t);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto one_worker = limit_workers(1);
  try {
    const Scene scene = load_ply(std::as_bytes(std::span(data, size)), "cloud.ply");
    if (!is_whole(*scene.meshes[0].primitives[0].geometry)) std::abort();
    scene_bounds(scene, {});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
