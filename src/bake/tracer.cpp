#include "bake/tracer.hpp"

#include <embree4/rtcore.h>

#include <algorithm>
#include <functional>
#include <limits>

#include "bake/random.hpp"
#include "base/error.hpp"
#include "base/shared_library.hpp"

namespace tripod::bake {
namespace {

void* embree_function(const char* name) {
  static const SharedLibrary library("libembree4.so.4", "the ray tracer");
  return library.function(name);
}

#define TRIPOD_EMBREE(name) reinterpret_cast<decltype(&rtc##name)>(embree_function("rtc" #name))

/// Boxes are this much too large, so that no rounding of Embree's hides a triangle that our test would hit.
constexpr float box_margin = 1e-5F;
/// Triangles are this much of their size too large, so that no ray slips between two.
constexpr float edge_margin = 2e-6F;

void bound_triangle(const RTCBoundsFunctionArguments* arguments) {
  const auto& [a, b, c] = static_cast<const Triangle*>(arguments->geometryUserPtr)[arguments->primID].corners;
  const vec3 low = glm::min(a, glm::min(b, c)) - box_margin, high = glm::max(a, glm::max(b, c)) + box_margin;
  *arguments->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

RTCRay embree_ray(const Ray& ray) {
  const auto& [origin, direction, reach, seed] = ray;
  return {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, reach, ~0U};
}

}  // namespace

struct Tracer::Query : RTCRayQueryContext {
  Query(const Tracer& tracer, const Ray& ray) : tracer(tracer), ray(ray), hit{{none}, ray.reach} {
    rtcInitRayQueryContext(this);
  }

  /// Keeps the triangle if it is the nearest yet, or as near and of a lower number (Möller and Trumbore 1997).
  bool test(const void* triangles, std::uint32_t index) {
    const auto& [corners, part] = static_cast<const Triangle*>(triangles)[index];
    const vec3 first = corners[1] - corners[0], second = corners[2] - corners[0], offset = ray.origin - corners[0];
    const vec3 p = glm::cross(ray.direction, second), q = glm::cross(offset, first);
    const float facing = glm::dot(first, p);
    const vec3 found = vec3(glm::dot(offset, p), glm::dot(ray.direction, q), glm::dot(second, q)) * (1 / facing);
    const float inside = std::min({found.x, found.y, 1 - found.x - found.y});
    if (!(inside >= -edge_margin && found.z > 0 && found.z <= hit.distance)) return false;
    if (found.z == hit.distance && index > hit.spot.triangle) return false;
    const Spot spot{index, vec2(found)};
    if (!tracer.solid_[part] && passes(spot)) return false;
    hit = {spot, found.z, facing < 0};
    return true;
  }

  bool passes(Spot spot) const {
    const float opacity = tracer.palette_.opacity(spot);
    if (!veils) return opacity <= fraction_of(scramble(ray.seed + spot.triangle));
    veils->push_back(1 - opacity);
    return opacity < 1;
  }

  static void intersect(const RTCIntersectFunctionNArguments* arguments) {
    auto& query = *static_cast<Query*>(arguments->context);
    if (query.test(arguments->geometryUserPtr, arguments->primID))
      reinterpret_cast<RTCRayHit*>(arguments->rayhit)->ray.tfar = query.hit.distance * 1.001F;
  }

  static void occlude(const RTCOccludedFunctionNArguments* arguments) {
    if (static_cast<Query*>(arguments->context)->test(arguments->geometryUserPtr, arguments->primID))
      reinterpret_cast<RTCRay*>(arguments->ray)->tfar = -std::numeric_limits<float>::infinity();
  }

  static constexpr std::uint32_t none = ~0U;
  const Tracer& tracer;
  const Ray& ray;
  Hit hit;
  std::vector<float>* veils = nullptr;  ///< If set, takes what each see-through surface lets by, in place of chance.
};

Tracer::Tracer(const Surfaces& surfaces, const Palette& palette) : surfaces_(surfaces), palette_(palette) {
  for (const Part& part : surfaces.parts())
    solid_.push_back(Palette::is_solid(palette.material_of(part.first_triangle)));
  device_.reset(TRIPOD_EMBREE(NewDevice)(nullptr), TRIPOD_EMBREE(ReleaseDevice));
  if (!device_) fail(ErrorCode::device, "the ray tracer, Embree, does not start on this processor");
  tree_.reset(TRIPOD_EMBREE(NewScene)(device_.get()), TRIPOD_EMBREE(ReleaseScene));
  const std::shared_ptr<RTCGeometryTy> geometry(TRIPOD_EMBREE(NewGeometry)(device_.get(), RTC_GEOMETRY_TYPE_USER),
                                                TRIPOD_EMBREE(ReleaseGeometry));
  TRIPOD_EMBREE(SetGeometryUserPrimitiveCount)(geometry.get(), surfaces.triangles().size());
  TRIPOD_EMBREE(SetGeometryUserData)(geometry.get(), const_cast<Triangle*>(surfaces.triangles().data()));
  TRIPOD_EMBREE(SetGeometryBoundsFunction)(geometry.get(), bound_triangle, nullptr);
  TRIPOD_EMBREE(SetGeometryIntersectFunction)(geometry.get(), Query::intersect);
  TRIPOD_EMBREE(SetGeometryOccludedFunction)(geometry.get(), Query::occlude);
  TRIPOD_EMBREE(CommitGeometry)(geometry.get());
  TRIPOD_EMBREE(AttachGeometry)(tree_.get(), geometry.get());
  TRIPOD_EMBREE(CommitScene)(tree_.get());
  if (const RTCError error = TRIPOD_EMBREE(GetDeviceError)(device_.get()); error != RTC_ERROR_NONE)
    fail(ErrorCode::device, "the ray tracer, Embree, failed: {}", TRIPOD_EMBREE(GetErrorString)(error));
}

std::optional<Hit> Tracer::nearest(const Ray& ray) const {
  static const auto intersect = TRIPOD_EMBREE(Intersect1);
  Query query(*this, ray);
  RTCRayHit traced{.ray = embree_ray(ray)};
  RTCIntersectArguments arguments{.feature_mask = RTC_FEATURE_FLAG_ALL, .context = &query};
  intersect(tree_.get(), &traced, &arguments);
  if (query.hit.spot.triangle == Query::none) return std::nullopt;
  query.hit.back ^= surfaces_.part_of(query.hit.spot.triangle).mirrored;
  return query.hit;
}

void Tracer::find_any(Query& query) const {
  static const auto occluded = TRIPOD_EMBREE(Occluded1);
  RTCRay traced = embree_ray(query.ray);
  RTCOccludedArguments arguments{.feature_mask = RTC_FEATURE_FLAG_ALL, .context = &query};
  occluded(tree_.get(), &traced, &arguments);
}

bool Tracer::blocked(const Ray& ray) const {
  Query query(*this, ray);
  find_any(query);
  return query.hit.spot.triangle != Query::none;
}

float Tracer::clear_share(const Ray& ray) const {
  std::vector<float> veils;
  Query query(*this, ray);
  query.veils = &veils;
  find_any(query);
  if (query.hit.spot.triangle != Query::none) return 0;
  // The tree decides the order in which they were met, and a product's rounding depends on that.
  std::ranges::sort(veils);
  return std::ranges::fold_left(veils, 1.0F, std::multiplies());
}

}  // namespace tripod::bake
