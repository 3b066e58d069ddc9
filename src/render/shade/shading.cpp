#include "render/shade/shading.hpp"

#include <algorithm>

#include "render/passes/lighting_chain.hpp"
#include "render/shade/lights.hpp"
#include "render/shadow/shadows.hpp"

namespace tripod::render {
namespace {

KernelSource shade_kernel(const Features& features, const Look& look) {
  KernelSource source{"shade/shade.comp", surface_defines(features, look.samples)};
  source.defines.insert({{"LIGHTS", features.lights},
                         {"SHADOWS", !look.shadowed_lights.empty()},
                         {"CLEARCOAT", features.clearcoat},
                         {"SHEEN", features.sheen},
                         {"TRANSMISSION", features.transmission},
                         {"IRIDESCENCE", features.iridescence},
                         {"ANISOTROPY", features.anisotropy},
                         {"DIFFUSE_TRANSMISSION", features.diffuse_transmission}});
  source.defines["BAKED"] = features.baked && look.sun;  // An isolated camera sees no bake.
  // Elsewhere looking costs little, and one built-in kernel serves both kinds of scene.
  if (features.scattered && features.bare) source.defines["BARE"] = 1;
  return source;
}

KernelSource shade_kernel(const Features& features, const Shot& shot) {
  KernelSource source = shade_kernel(features, shot.look);
  if (!shot.lighting) return source;
  source.defines.insert_range(shot.lighting->source.defines);
  source.user_code = shot.lighting->source.user_code;
  return source;
}

}  // namespace

Shading::Shading(Kernels& kernels, Rasteriser& rasteriser, Counters& counters, std::uint64_t nan_pixels)
    : kernels_(kernels),
      commands_(kernels.commands()),
      rasteriser_(rasteriser),
      counters_(counters),
      nan_pixels_(nan_pixels),
      shadows_(std::make_unique<Shadows>(kernels, counters)) {}

Shading::~Shading() = default;

KernelSource Shading::resolve_kernel(const Look& look, const Resolve& resolve) {
  return {"shade/resolve.comp",
          {{"SAMPLES", look.samples},
           {"SKY", look.background == Background::environment},
           {"GROUND", look.ground},
           {"FORMAT", resolve.to.image.format},
           {"FINISH", resolve.to.finished},
           {"SOLIDS_ONLY", resolve.solids_only},
           {"OVER_SOURCE", resolve.solids.has_value()}}};
}

KernelSource Shading::picture_kernel(const Look& look) {
  return resolve_kernel(look, {.to = {.image = {.format = glsl::format_rgba8}, .finished = true}});
}

std::vector<KernelSource> Shading::kernels_for(const Features& features, const Look& look) {
  if (features.instance_flags == 0) return {};  // Nothing will be rasterised.
  std::vector<KernelSource> sources{shade_kernel(features, look)};
  sources.append_range(Rasteriser::kernels_for(features, color_mode(look.samples)));
  if (!look.shadowed_lights.empty()) sources.append_range(Shadows::kernels_for(features, look.samples));
  return sources;
}

glsl::Finish Shading::finish_of(const Look& look) const {
  return {look.background_color, static_cast<std::uint32_t>(look.background), static_cast<std::uint32_t>(look.tonemap),
          look.exposure, nan_pixels_};
}

void Shading::shade(const DeviceScene& scene, const Shot& shot, glsl::ShadeParameters parameters) {
  const Look& look = shot.look;
  const bool first_round = parameters.backdrop_levels == 0;
  Receivers receivers{parameters.window, parameters.fragments, look.samples};
  if (look.ground && first_round) receivers.ground = shadows_->ground_from(shot.view.eye);
  const bool air = shot.lighting && shot.lighting->source.defines.contains("AIR_SHADOWS");
  if (receivers.ground || !look.shadowed_lights.empty())
    parameters.shadows = shadows_->prepare(scene, shot, {receivers, air});
  if (receivers.ground) darkness_ = shadows_->shade_ground(scene, parameters, receivers);
  commands_.label(first_round ? "scene.shade" : "scene.transmission");
  // Neighbours in a deep list are one pixel's layers, each from another instance. A short one is not worth a kernel.
  Features features = scene.features();
  features.scattered |= kernels_.software() && parameters.fragments.count > std::max(4 * covered_pixels_, 1U << 20);
  kernels_.run(shade_kernel(features, shot), parameters, parameters.fragments.count);
  commands_.barrier();
}

/// Shades all but the transmissive fragments, unless that has been done.
glsl::ShadeParameters Shading::shade_window(const DeviceScene& scene, const Shot& shot, const glsl::Window& window) {
  const std::uint64_t brdf_table = surroundings_.brdf_table();
  const glsl::Camera camera = device_camera(shot);
  const Visibility visible = rasteriser_.rasterise(scene, camera, window, color_mode(shot.look.samples));
  covered_pixels_ = visible.covered_pixels;
  commands_.reserve(values_, std::size_t{16} * visible.fragments.capacity);
  const glsl::Environment sky = surroundings_.environment(shot.look);
  const std::vector<glsl::Light> lights = device_lights(scene, shot);
  const glsl::ShadeParameters parameters{.world = scene.world(),
                                         .camera = camera,
                                         .window = window,
                                         .fragments = visible.fragments,
                                         .environment = sky,
                                         .finish = finish_of(shot.look),
                                         .brdf_table = brdf_table,
                                         .lighting = shot.lighting ? shot.lighting->parameters : 0,
                                         .lights = commands_.stage(lights),
                                         .values = values_.address,
                                         .light_count = static_cast<std::uint32_t>(lights.size())};
  if (std::exchange(shaded_serial_, visible.serial) != visible.serial) {
    shade(scene, shot, parameters);
    counters_["fragments_shaded"] += visible.fragment_count;
    counters_["pixels_shaded"] += visible.covered_pixels;
  }
  return parameters;
}

void Shading::resolve(const glsl::ShadeParameters& shaded, const Look& look, const Resolve& resolve) {
  const glsl::ResolveParameters parameters{
      shaded.camera,   shaded.window, shaded.fragments, shaded.environment,
      shaded.finish,   shaded.values, darkness_,        resolve.solids.value_or(glsl::Image{}),
      resolve.to.image};
  kernels_.run(resolve_kernel(look, resolve), parameters, block_order_count(shaded.window));
  commands_.barrier();
}

void Shading::draw_solids(const DeviceScene& scene, const Shot& shot, const glsl::Image& target) {
  for (const glsl::Window& window : windows_of(shot.size)) {
    const glsl::ShadeParameters shaded = shade_window(scene, shot, window);
    commands_.label("scene.resolve");
    resolve(shaded, shot.look, {.to = {target}, .solids_only = true});
  }
}

std::vector<glsl::Image> Shading::draw_backdrop(const DeviceScene& scene, const Shot& shot,
                                                const std::optional<glsl::Image>& solids) {
  std::vector<glsl::Image> levels;
  std::size_t bytes = 0;
  for (glm::ivec2 size = shot.size; levels.empty() || area(levels.back().size) > 1; size = (size + 1) / 2) {
    levels.push_back({std::exchange(bytes, bytes + 8 * area(size)), size, glsl::format_rgba16f});
  }
  commands_.reserve(backdrop_, bytes);
  for (glsl::Image& level : levels) level.address += backdrop_.address;

  for (const glsl::Window& window : windows_of(shot.size)) {
    const glsl::ShadeParameters shaded = shade_window(scene, shot, window);
    commands_.label("scene.backdrop");
    resolve(shaded, shot.look, {.to = {levels.front()}, .solids = solids});
  }
  for (std::size_t i = 1; i < levels.size(); ++i) {
    kernels_.run({"shade/halve.comp"}, glsl::HalveParameters{levels[i - 1], levels[i]}, area(levels[i].size));
    commands_.barrier();
  }
  return levels;
}

std::uint64_t Shading::draw(const DeviceScene& scene, const Shot& shot, std::span<const Destination> destinations,
                            const std::optional<glsl::Image>& solids) {
  std::vector<glsl::Image> backdrop;
  if (scene.features().transmission) backdrop = draw_backdrop(scene, shot, solids);
  std::uint64_t covered = 0;
  for (const glsl::Window& window : windows_of(shot.size)) {
    glsl::ShadeParameters shaded = shade_window(scene, shot, window);
    covered += covered_pixels_;
    if (!backdrop.empty()) {
      shaded.backdrop = commands_.stage(backdrop);
      shaded.backdrop_levels = backdrop.size();
      shade(scene, shot, shaded);
    }
    commands_.label("scene.resolve");
    for (const Destination& destination : destinations)
      resolve(shaded, shot.look, {.to = destination, .solids = solids});
  }
  shaded_serial_ = 0;
  return covered;
}

void Shading::finish(const Look& look, const glsl::Image& light, const glsl::Image& target) {
  kernels_.run({"shade/finish.comp", {{"FORMAT", target.format}}},
               glsl::FinishParameters{finish_of(look), light, target}, area(target.size));
}

}  // namespace tripod::render
