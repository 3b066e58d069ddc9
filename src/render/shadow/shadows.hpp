#pragma once

#include "render/shadow/ground.hpp"
#include "render/shadow/page_marker.hpp"

namespace tripod::render {

/// Whether the light shines in this look, and casts shadows.
inline bool casts_shadows(const PlacedLight& light, const Look& look) {
  return look.shadowed_lights.contains(light.index) &&
         (look.sun || light.light.kind != scene::Light::Kind::directional);
}

/// Who is about to look shadows up.
struct ShadowQuery {
  std::optional<Receivers> receivers;
  bool air = false;  ///< The sun, at any point.
};

/// The virtual shadow maps of a scene's lights. Pages are kept from frame to frame, but a lookup sees only those that
/// its own query asked for, and these are drawn first: so what was kept never shows in a pixel.
class Shadows {
 public:
  Shadows(Kernels& kernels, Counters& counters);

  /// The large ones that the first frame with shadows runs.
  static std::vector<KernelSource> kernels_for(const Features& features, int samples);

  void restart();
  void begin_frame(const scene::Box& bounds);

  /// Returns the address of glsl::ShadowMaps, which hold until the next call. Their lights are those that
  /// casts_shadows() is true of, in order. With receivers, it waits for the device.
  std::uint64_t prepare(const DeviceScene& scene, const Shot& shot, const ShadowQuery& query);

  glsl::GroundPlane ground_from(const glm::dvec3& eye) const { return ground_under(bounds_, eye); }
  /// Returns the address of each pixel's darkness, after prepare() has been told of the ground.
  std::uint64_t shade_ground(const DeviceScene& scene, const glsl::ShadeParameters& lit, const Receivers& receivers) {
    return ground_.shade(scene, bounds_, lit, receivers);
  }

 private:
  /// A page, and the light among the maps' that wants it.
  using Wanted = std::pair<Page, std::uint32_t>;
  struct Air {
    glm::dvec3 centre;
    double nearest, furthest;
  };

  void follow(const DeviceScene& scene);
  Air air_around(const glm::dvec3& eye) const;
  glsl::ShadowMaps describe(const Shot& shot);
  std::vector<Wanted> mark(const glsl::ShadowMaps& maps, const Shot& shot, const Receivers& receivers);
  void add_air(std::vector<Wanted>& wanted, const glm::dvec3& eye) const;
  void draw(const DeviceScene& scene, std::vector<Wanted> wanted, std::size_t budget);
  std::vector<glm::uvec2> table_of(std::span<const Wanted> wanted, const glm::dvec3& eye) const;

  Kernels& kernels_;
  gpu::Commands& commands_;
  Counters& counters_;
  PagePool pool_;
  PageMarker marker_;
  Casters casters_;
  Ground ground_;
  scene::Box bounds_;
  std::vector<LightMap> lights_;      ///< Of the query in hand,
  std::optional<std::uint32_t> sun_;  ///< and the sun among them.
  std::uint64_t revision_ = 0;
  bool air_was_wanted_ = false;  ///< In the frame before,
  bool air_is_wanted_ = false;   ///< and so far in this one.
};

}  // namespace tripod::render
