#include "scene/gltf/notes.hpp"

#include "base/format.hpp"

namespace tripod::scene::gltf {
namespace {

// What a user has to act on one by one is listed at length; for the rest, a few examples do.
std::uint64_t listed(std::string_view counter) {
  return counter == "missing_images" || counter == "unknown_extensions" ? 100 : 3;
}

}  // namespace

void Notes::add(const Fallback& fallback) {
  if (++scene_.fallbacks[std::string(fallback.counter)] > listed(fallback.counter)) return;
  scene_.warnings.push_back(formatted("{}: {}: {}", file_name_, fallback.where.path(), fallback.message));
}

void Notes::finish() {
  for (const auto& [counter, count] : scene_.fallbacks) {
    if (count <= listed(counter)) continue;
    scene_.warnings.push_back(formatted("{}: {}: {} more, not listed", file_name_, counter, count - listed(counter)));
  }
}

}  // namespace tripod::scene::gltf
