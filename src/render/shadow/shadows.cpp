#include "render/shadow/shadows.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <ranges>
#include <set>

#include "base/error.hpp"

namespace tripod::render {
namespace {

/// A page's name has room for no more maps, nor a table for more slots.
constexpr std::size_t max_lights = 1024;

template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

/// Many lamps overlap, so each gets wider texels and about the same share of the pages.
float lamp_coarseness(std::span<const LightMap> lights) {
  const auto lamps = static_cast<float>(std::ranges::count(lights, false, &LightMap::directional));
  return std::clamp(std::sqrt(lamps) / 2, 1.0F, 4.0F);
}

std::uint64_t count_lookups(Tallies& tallies) {
  constexpr std::size_t words = std::size_t{glsl::lookup_stripes} * glsl::lookup_stride;
  return tallies.add(sizeof(std::uint64_t) * words, [](Bytes bytes, Measures& measures) {
    const std::span counts(reinterpret_cast<const std::uint64_t*>(bytes.data()), words);
    for (std::size_t i = 0; i < words; i += glsl::lookup_stride) {
      measures.counters["shadow_lookups_answered"] += counts[i];
      measures.counters["shadow_lookups_absent"] += counts[i + 1];
    }
  });
}

}  // namespace

Shadows::Shadows(Kernels& kernels, Counters& counters)
    : kernels_(kernels),
      commands_(kernels.commands()),
      counters_(counters),
      pool_(commands_),
      marker_(kernels),
      casters_(kernels, counters),
      ground_(kernels, casters_) {}

std::vector<KernelSource> Shadows::kernels_for(const Features& features, int samples) {
  std::vector<KernelSource> sources = Rasteriser::kernels_for(features, depth_mode);
  sources.push_back(PageMarker::kernel(samples, false));
  sources.push_back(Casters::survey_kernel());
  return sources;
}

void Shadows::restart() {
  pool_.clear();
  casters_.forget();
  ground_.forget();
  air_is_wanted_ = false;
}

void Shadows::begin_frame(const scene::Box& bounds) {
  bounds_ = bounds;
  air_was_wanted_ = std::exchange(air_is_wanted_, false);
  pool_.begin_frame();
}

void Shadows::follow(const DeviceScene& scene) {
  if (std::exchange(revision_, scene.revision()) != scene.revision() && pool_.size() > 0) {
    std::set<std::uint64_t> present;
    for (const PlacedLight& light : scene.lights()) present.insert(LightMap(light, bounds_).identity());
    counters_["shadow_pages_invalidated"] +=
        pool_.drop_if([&](const Page& page) { return !present.contains(page.light); });
  }
  casters_.follow(scene, pool_);
}

/// An eye outside the scene gets the pages that it would have at the scene's edge, less the finest.
Shadows::Air Shadows::air_around(const glm::dvec3& eye) const {
  const double scale = scale_of(bounds_);
  const glm::dvec3 centre = bounds_.empty() ? eye : glm::clamp(eye, bounds_.min, bounds_.max);
  return {centre, std::clamp(glm::distance(eye, centre) / 2, scale / 256, scale / 4), 2 * scale};
}

glsl::ShadowMaps Shadows::describe(const Shot& shot) {
  const glm::dvec3& eye = shot.view.eye;
  const float coarseness = lamp_coarseness(lights_);
  std::vector<glsl::ShadowLight> lights;
  lights.reserve(lights_.size());
  for (const LightMap& light : lights_)
    lights.push_back(light.on_device(commands_, eye, light.directional() ? 1 : coarseness));
  const auto pixel = static_cast<float>(2 * shot.view.half_height / shot.size.y);
  const Air air = air_around(eye);
  return {.lights = commands_.stage(lights),
          .from_clip = glm::inverse(glm::dmat4(device_camera(shot).to_clip)),
          .half_size = glm::vec2(shot.size) / 2.0F,
          .pixel_width = shot.view.orthographic ? pixel : 0,
          .pixel_spread = shot.view.orthographic ? 0 : pixel,
          .air_centre = air.centre - eye,
          .air_nearest = static_cast<float>(air.nearest),
          .air_furthest = static_cast<float>(air.furthest),
          .rounding = static_cast<float>(1e-6 * scale_of(bounds_)),
          .light_count = static_cast<std::uint32_t>(lights.size()),
          .sun = sun_.value_or(0)};
}

std::vector<Shadows::Wanted> Shadows::mark(const glsl::ShadowMaps& maps, const Shot& shot, const Receivers& receivers) {
  std::vector<Wanted> wanted;
  for (const glm::uvec2& name : marker_.mark(commands_.stage(std::vector{maps}), receivers)) {
    const std::uint32_t map = (name.y >> glsl::name_map_shift) - 1, light = map / glsl::cube_faces;
    const auto level = static_cast<int>(name.y % (1U << glsl::name_map_shift));
    Page page = lights_[light].page_of_eye(shot.view.eye, static_cast<int>(map % glsl::cube_faces), level);
    page.x += static_cast<std::int16_t>(name.x);
    page.y += static_cast<std::int16_t>(name.x >> 16);
    wanted.emplace_back(page, light);
  }
  counters_["shadow_pages_marked"] += wanted.size();
  // Over the budget every page gives way to its parent, so that the picture is evenly coarser.
  for (bool changed = true; changed && wanted.size() > shot.look.shadow_pages;) {
    changed = false;
    for (auto& [page, light] : wanted)
      changed |= std::exchange(page, lights_[light].parent_of(page)).level != page.level;
    sort_unique(wanted);
  }
  return wanted;
}

void Shadows::add_air(std::vector<Wanted>& wanted, const glm::dvec3& eye) const {
  if (!sun_) return;
  const auto [centre, nearest, furthest] = air_around(eye);
  for (const Page& page : lights_[*sun_].pages_around(centre, nearest, furthest)) wanted.emplace_back(page, *sun_);
}

void Shadows::draw(const DeviceScene& scene, std::vector<Wanted> wanted, std::size_t budget) {
  // Lights in one place share their pages.
  std::ranges::sort(wanted);
  wanted.erase(std::ranges::unique(wanted, {}, &Wanted::first).begin(), wanted.end());
  casters_.finish_following();
  pool_.reserve(wanted | std::views::keys | std::ranges::to<std::vector>(), budget);
  std::vector<glsl::View> views;
  for (const auto& [page, light] : wanted)
    if (!pool_.slot_of(page)) views.push_back(pool_.add(page, lights_[light].view_of(page)));
  casters_.draw(scene, views, pool_.address());
  counters_["shadow_pages_drawn"] += views.size();
  counters_["shadow_pages_resident"] = pool_.size();
}

std::vector<glm::uvec2> Shadows::table_of(std::span<const Wanted> wanted, const glm::dvec3& eye) const {
  std::vector<glm::uvec2> table(std::bit_ceil(4 * wanted.size() + 1), glm::uvec2(0));
  for (const auto& [page, light] : wanted) {
    const Page origin = lights_[light].page_of_eye(eye, page.face, page.level);
    const glm::uvec2 place = glm::uvec2(page.x - origin.x, page.y - origin.y) & 0xffffU;
    const glm::uvec2 name(place.x | place.y << 16,
                          (light * glsl::cube_faces + page.face + 1) << glsl::name_map_shift | page.level);
    std::size_t cell = glsl::first_cell(name);
    while (table[cell % table.size()].y != 0) ++cell;
    table[cell % table.size()] = {name.x, name.y | pool_.slot_of(page).value() << glsl::name_slot_shift};
  }
  return table;
}

std::uint64_t Shadows::prepare(const DeviceScene& scene, const Shot& shot, const ShadowQuery& query) {
  lights_.clear();
  sun_.reset();
  for (const PlacedLight& light : scene.lights()) {
    if (!casts_shadows(light, shot.look)) continue;
    if (&light == scene.sun()) sun_ = lights_.size();
    lights_.emplace_back(light, bounds_);
  }
  if (lights_.size() > max_lights)
    fail("{} lights cast shadows, and the limit is {}; turn some off with --light-shadows", lights_.size(), max_lights);

  follow(scene);
  glsl::ShadowMaps maps = describe(shot);
  std::vector<Wanted> wanted;
  if (query.receivers && !lights_.empty()) wanted = mark(maps, shot, *query.receivers);
  if (query.air) add_air(wanted, shot.view.eye);
  // If the air will be wanted again, drawing its pages with these saves a wait.
  std::vector<Wanted> drawn = wanted;
  if (air_was_wanted_ && !air_is_wanted_ && !query.air) add_air(drawn, shot.view.eye);
  air_is_wanted_ |= query.air;
  draw(scene, std::move(drawn), shot.look.shadow_pages);

  const std::vector<glm::uvec2> table = table_of(wanted, shot.view.eye);
  maps.table = commands_.stage(table);
  maps.table_mask = table.size() - 1;
  maps.depths = pool_.address();
  maps.lookups = count_lookups(kernels_.tallies());
  return commands_.stage(std::vector{maps});
}

}  // namespace tripod::render
