#include "bake/paths.hpp"

#include <numbers>

namespace tripod::bake {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// In proportion to the cosine, by the concentric map of the square onto the disc (Shirley and Chiu 1997).
vec3 scatter(vec3 normal, vec2 fractions) {
  const vec2 square = 2.0F * fractions - 1.0F;
  const bool wide = std::abs(square.x) > std::abs(square.y);
  const float radius = wide ? square.x : square.y;
  const float angle = radius == 0 ? 0 : pi / 4 * (wide ? square.y : square.x) / radius;
  const float sine = angle * (1 - angle * angle / 6 * (1 - angle * angle / 20)), cosine = std::sqrt(1 - sine * sine);
  const vec2 disc = radius * (wide ? vec2(cosine, sine) : vec2(sine, cosine));
  return frame_about(normal) * vec3(disc, std::sqrt(std::max(1 - radius * radius, 1e-8F)));
}

/// A smooth normal sees directions that lie below its own triangle. Their rays are mirrored to above it.
Ray ray_from(const Point& point, vec3 direction, float reach, std::uint64_t seed) {
  const float below = std::min(glm::dot(direction, point.face_normal), 0.0F);
  return {point.position, direction - 2 * below * point.face_normal, reach, seed};
}

/// Takes the points in turn, but not so that each keeps to one quarter of the directions.
const Point& start_of(std::uint32_t path, const Points& points) {
  return points[(path ^ path >> 2 ^ path >> 4) % points.size()];
}

float cosine_at(const Point& point, vec3 direction) { return std::max(glm::dot(point.normal, direction), 0.0F); }

float power_heuristic(float used, float other) { return used > 0 ? 1 / (1 + (other / used) * (other / used)) : 0; }

/// The irradiance that an arrival stands for, if its source picked it.
vec3 when_picked(const Point& point, const Arrival& arrival) {
  const float cosine = cosine_at(point, arrival.direction);
  if (arrival.density <= 0) return vec3(0);
  return arrival.light * (cosine * power_heuristic(arrival.density, cosine / pi) / arrival.density);
}

/// The same, if a path came upon it.
vec3 when_met(const Point& point, const Arrival& arrival) {
  return arrival.light * (pi * power_heuristic(cosine_at(point, arrival.direction) / pi, arrival.density));
}

/// The gradient of grazing light has no bound, and is cut short.
Irradiance directed(vec3 color, const Point& point, vec3 direction) {
  const float cosine = glm::dot(point.normal, direction);
  return {color, (direction - point.normal * cosine) * (brightness(color) / std::max(cosine, 0.26F))};
}

}  // namespace

PathTracer::PathTracer(const Scenery& scenery, const Subject& subject, const scene::Environment& environment)
    : scenery_(scenery), sky_(environment), emitters_(scenery.surfaces, scenery.palette) {
  for (const bool directional : {true, false}) {
    for (std::uint32_t node = 0; node < subject.scene.nodes.size(); ++node) {
      if (subject.scene.nodes[node].light < 0 || !subject.holds(node)) continue;
      const scene::Light& light = subject.scene.lights[subject.scene.nodes[node].light];
      if ((light.kind == scene::Light::Kind::directional) != directional) continue;
      lamp_nodes_.push_back({node, std::min<std::uint32_t>(lamps_.size(), scene::BakedLight::lamp_channels - 1)});
      lamps_.emplace_back(light, subject.placement.world[node], scenery.surfaces);
    }
  }
}

bool PathTracer::reaches(const Point& point, const Arrival& arrival, Random& random) const {
  return !scenery_.tracer.blocked(ray_from(point, arrival.direction, arrival.distance * 0.9999F, random.bits()));
}

bool PathTracer::shows(const Hit& hit) const {
  return !hit.back || scenery_.palette.material_of(hit.spot.triangle).double_sided;
}

Gathered PathTracer::gather_lamps(const Points& points) const {
  Gathered gathered{.position = points[0].position, .normal = points[0].normal};
  vec4 offered(0);
  for (std::size_t i = 0; i < lamps_.size(); ++i) {
    for (const Point& point : points) {
      const Arrival arrival = lamps_[i].arrival_at(point.position);
      const vec3 color = arrival.light * cosine_at(point, arrival.direction);
      if (color == vec3(0)) continue;
      const float share = scenery_.tracer.clear_share(ray_from(point, arrival.direction, arrival.distance, 0));
      offered[lamp_nodes_[i].channel] += brightness(color);
      gathered.unblocked[lamp_nodes_[i].channel] += brightness(color) * share;
      gathered.from_lamps.add(directed(color, point, arrival.direction), share / points.size());
    }
  }
  gathered.unblocked /= glm::max(offered, 1e-30F);
  return gathered;
}

/// Each source offers one arrival, and a single ray tests one of those, picked by its brightness.
vec3 PathTracer::aim_at_sources(const Point& point, std::span<const Lamp> lamps, Random& random) const {
  Arrival picked;
  float total = 0;
  const auto offer = [&](const Arrival& arrival, vec3 color) {
    if (brightness(color) <= 0) return;
    total += brightness(color);
    if (random.fraction() * total <= brightness(color)) picked = {arrival.direction, arrival.distance, color};
  };
  for (const Lamp& lamp : lamps) {
    const Arrival arrival = lamp.arrival_at(point.position);
    offer(arrival, arrival.light * cosine_at(point, arrival.direction));
  }
  const vec2 fractions = random.pair();
  for (const Arrival& arrival : {sky_.pick(fractions), emitters_.pick(point.position, fractions)})
    offer(arrival, when_picked(point, arrival));
  return total > 0 && reaches(point, picked, random) ? picked.light / brightness(picked.light) * total : vec3(0);
}

vec3 PathTracer::follow(Point point, vec2 fractions, std::uint32_t bounces, Random& random) const {
  vec3 sum = aim_at_sources(point, {}, random), throughput(1);
  for (std::uint32_t bounce = 0;; ++bounce, fractions = random.pair()) {
    const vec3 direction = scatter(point.normal, fractions);
    const std::optional<Hit> hit = scenery_.tracer.nearest(ray_from(point, direction, endless, random.bits()));
    if (!hit) return sum + throughput * when_met(point, sky_.along(direction));
    if (!shows(*hit)) return sum;
    sum += throughput * when_met(point, emitters_.from(hit->spot, direction, hit->distance));

    throughput *= scenery_.palette.albedo(hit->spot);
    point = scenery_.surfaces.point_at(hit->spot, hit->back);
    const float survival = std::min(3 * greatest(throughput), 1.0F);  // Russian roulette.
    if (bounce == bounces || point.normal == vec3(0) || random.fraction() >= survival) return sum;
    throughput /= survival;
    sum += throughput * aim_at_sources(point, lamps_, random);
  }
}

vec3 PathTracer::trace_whole_paths(const Points& points, Random random, std::uint32_t paths,
                                   std::uint32_t bounces) const {
  const std::uint64_t shift = random.bits();
  vec3 sum(0);
  for (std::uint32_t i = 0; i < paths; ++i) sum += follow(start_of(i, points), even_point(i, shift), bounces, random);
  return sum / static_cast<float>(paths);
}

void PathTracer::gather(const Points& points, Random random, std::uint32_t paths, const Sketch& sketch,
                        Gathered& gathered) const {
  const std::uint64_t shift = random.bits();
  // Most skies are broad, so only every other path aims at one.
  const std::uint32_t aiming = paths - paths / 2;
  const auto rationed = [share = static_cast<float>(aiming) / paths](Arrival arrival) {
    arrival.density *= share;
    return arrival;
  };
  // Two halves, each evenly spread, whose difference measures the noise.
  vec3 differences(0);
  for (std::uint32_t i = 0; i < paths; ++i) {
    const Point& point = start_of(i, points);
    const vec2 fractions = even_point(i, shift);
    const auto add = [&](Kind kind, vec3 color, vec3 direction) {
      gathered.estimates[kind].add(directed(color, point, direction), 1.0F / paths);
      differences[kind] += brightness(color) * (2 * i < paths ? 1.0F : -1.0F) / paths;
    };
    const auto aim = [&](Kind kind, const Arrival& arrival) {
      const vec3 color = when_picked(point, arrival);
      if (color != vec3(0) && reaches(point, arrival, random)) add(kind, color, arrival.direction);
    };
    aim(from_emitters, emitters_.pick(point.position, fractions));
    if (i % 2 == 0) aim(from_sky, rationed(sky_.pick(even_point(i / 2, shift))));
    const vec3 direction = scatter(point.normal, fractions);
    const std::optional<Hit> hit = scenery_.tracer.nearest(ray_from(point, direction, endless, random.bits()));
    if (!hit) {
      add(from_sky, when_met(point, rationed(sky_.along(direction))), direction);
      ++gathered.open;
    } else if (shows(*hit)) {
      add(from_emitters, when_met(point, emitters_.from(hit->spot, direction, hit->distance)), direction);
      add(reflected, scenery_.palette.albedo(hit->spot) * sketch.at(hit->spot, hit->back), direction);
    } else {
      ++gathered.buried;
    }
  }
  gathered.variances = differences * differences;
  gathered.open /= paths;
  gathered.buried /= paths;
}

}  // namespace tripod::bake
