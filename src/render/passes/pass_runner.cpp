#include "render/passes/pass_runner.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "render/passes/bindings.hpp"
#include "render/passes/lighting_chain.hpp"
#include "render/shadow/shadows.hpp"
#include "render/splat/painter.hpp"
#include "render/trace/tracer.hpp"

namespace tripod::render {
namespace {

using graph::DepthTest;
using graph::Kind;

std::string_view entry_point_of(Kind kind) {
  if (kind == Kind::compute) return "void compute(ivec2 pixel)";
  return kind == Kind::fragment ? "vec4 fragment(vec2 uv)" : "vec4 fragment(Surface s)";
}

/// Whether the pass gives every pixel of the resource a value that owes nothing to the one it had.
bool replaces(const graph::Pass& pass, const std::string& name) {
  const auto reads = [&](const auto& slots) { return std::ranges::count(slots | std::views::values, name); };
  return pass.kind == Kind::fragment && pass.blend == graph::Blend::replace && reads(pass.storage) == 0 &&
         reads(pass.inputs) == 1 && !pass.program->source.contains("discard") && !pass.program->source.contains("##");
}

/// Such a pass is not even compiled, unless it has counters to report.
bool draws_nothing(const graph::Pass& pass, const DeviceScene& scene) {
  return pass.kind == Kind::geometry && pass.geometry == graph::GeometrySet::transparent && pass.counters.empty() &&
         pass.debug_channel == 0 && (scene.features().instance_flags & glsl::instance_transparent) == 0;
}

/// Whether the program names sun_visibility, and there is a shadow for it to see. If so, the kernel gets the lookup.
bool ask_for_air(const graph::Program& program, const PassContext& context, KernelSource& source) {
  const PlacedLight* sun = context.scene.sun();
  if (!sun || !casts_shadows(*sun, context.shot.look) || !program.source.contains("sun_visibility")) return false;
  source.defines["AIR_SHADOWS"] = 1;
  return true;
}

/// The same for shadow_lookup.
bool ask_for_surfaces(const graph::Program& program, const PassContext& context, KernelSource& source) {
  const auto casts = [&](const PlacedLight& light) { return casts_shadows(light, context.shot.look); };
  if (std::ranges::none_of(context.scene.lights(), casts) || !program.source.contains("shadow_lookup")) return false;
  source.defines["SURFACE_SHADOWS"] = 1;
  return true;
}

void bind_surroundings(const graph::Program& program, const PassContext& context, KernelSource& source,
                       glsl::PassParameters& parameters) {
  constexpr std::array names{"environment_radiance", "environment_irradiance", "specular_albedo"};
  if (std::ranges::none_of(names, [&](const char* name) { return program.source.contains(name); })) return;
  source.defines["SURROUNDINGS"] = 1;
  parameters.environment = context.surroundings.environment(context.shot.look);
  parameters.brdf_table = context.surroundings.brdf_table();
}

/// The address of a count of pixels for each node.
std::uint64_t tally_overlaps(Tallies& tallies, const std::string& pass, std::size_t nodes) {
  return tallies.add(sizeof(std::uint32_t) * nodes, [=](Bytes bytes, Measures& measures) {
    const auto* pixels = reinterpret_cast<const std::uint32_t*>(bytes.data());
    for (std::uint32_t node = 0; node < nodes; ++node) {
      if (pixels[node] > 0) measures.overlaps[pass][node] += pixels[node];
    }
  });
}

}  // namespace

RasterMode raster_mode(const graph::Pass& pass, int samples) {
  const std::uint32_t opaque = glsl::instance_opaque | glsl::instance_masked, all = opaque | glsl::instance_transparent;
  const std::uint32_t set = pass.kind != Kind::geometry || pass.geometry == graph::GeometrySet::all ? all
                            : pass.geometry == graph::GeometrySet::opaque ? opaque
                                                                          : glsl::instance_transparent;
  const std::uint32_t two_sided = pass.cull_backfaces ? glsl::instance_double_sided : all;
  const std::uint32_t masks = glsl::instance_masked | glsl::instance_masked_layer;
  // The scene's opaque surfaces hide each other just as the depth test would, and so do a feature's unblended shapes.
  const bool unblended_shapes = pass.kind == Kind::draw && pass.blend == graph::Blend::replace;
  if (pass.depth == DepthTest::nearest || (pass.depth == DepthTest::scene && (set == opaque || unblended_shapes))) {
    return {.solid = set,
            .cutout = glsl::instance_masked | glsl::instance_transparent,
            .two_sided = two_sided,
            .samples = samples};
  }
  return {.layered = set,
          .cutout = pass.depth == DepthTest::always ? 0 : masks,
          .two_sided = two_sided,
          .samples = samples};
}

PassRunner::PassRunner(Kernels& kernels, Rasteriser& rasteriser, Targets& targets, Counters& counters)
    : kernels_(kernels),
      commands_(kernels.commands()),
      rasteriser_(rasteriser),
      targets_(targets),
      splats_(std::make_shared<SplatPainter>(kernels, rasteriser, counters)) {}

void PassRunner::run_builtin(const std::string& code, glsl::PassParameters parameters, const glsl::Image& target) {
  parameters.window = {.size = target.size};
  parameters.outputs[0] = target;
  parameters.fresh_outputs = 1;
  kernels_.run({"passes/fragment.comp", {{"BLEND", 0}, {"OUTPUTS", 1}, {"FORMATS", target.format}}, code}, parameters,
               area(target.size));
}

glsl::Image PassRunner::read(std::string_view name) {
  Resource& resource = targets_.use(name, Targets::Use::read);
  if (std::exchange(resource.fresh, false)) {
    commands_.barrier();
    if (resource.clear == glm::vec4(0)) {
      commands_.fill(resource.buffer, 0, bytes_of(resource.image));
    } else {
      run_builtin(Bindings().code_with({"vec4 fragment(vec2 uv) { discard; }", "clear"}), {.clear = {resource.clear}},
                  resource.image);
    }
    commands_.barrier();
  }
  return resource.image;
}

/// A pass that also writes the resource reads a copy, or what it saw would depend on scheduling. One that replaces it
/// writes to other memory instead.
glsl::Image PassRunner::read_before(const graph::Pass& pass, const std::string& name, std::size_t slot) {
  glsl::Image image = read(name);
  if (!std::ranges::contains(pass.outputs, name) && !std::ranges::contains(pass.storage | std::views::values, name))
    return image;
  snapshots_.resize(std::max(snapshots_.size(), slot + 1));
  commands_.reserve(snapshots_[slot], bytes_of(image));
  commands_.barrier();
  if (replaces(pass, name)) {
    targets_.exchange(name, snapshots_[slot]);
    return image;
  }
  commands_.copy(targets_.use(name, Targets::Use::read).buffer, snapshots_[slot], bytes_of(image));
  commands_.barrier();
  image.address = snapshots_[slot].address;
  return image;
}

void PassRunner::end_frame() {
  splats_->forget();
  std::erase_if(shapes_, [](const auto& entry) { return entry.first.use_count() == 1; });
}

KernelSource PassRunner::bind(const graph::Pass& pass, glsl::PassParameters& parameters) {
  Bindings bindings;
  for (const auto& [slot, name] : pass.inputs)
    bindings.add_image("sampler2D", slot, read_before(pass, name, bindings.images.size()));
  for (const auto& [slot, name] : pass.storage) bindings.add_image("image2D", slot, read(name));
  for (const auto& [name, value] : pass.parameters) bindings.add_value(name, value);
  std::vector<std::string> counters;
  for (const auto& [slot, name] : pass.counters) {
    bindings.add("tripod_counter", slot, std::to_string(counters.size()));
    counters.push_back(name);
  }
  if (!counters.empty()) parameters.counters = kernels_.tallies().counters(std::move(counters));
  parameters.slots = commands_.stage(bindings.images);
  parameters.values = commands_.stage(bindings.values);

  if (pass.outputs.size() > glsl::max_outputs) fail("it has more than {} outputs", glsl::max_outputs);
  int formats = 0;
  for (std::size_t i = 0; i < pass.outputs.size(); ++i) {
    Resource& output = targets_.use(pass.outputs[i], Targets::Use::write);
    parameters.outputs[i] = output.image;
    parameters.clear[i] = output.clear;
    parameters.fresh_outputs |= std::exchange(output.fresh, false) ? 1U << i : 0;
    formats |= static_cast<int>(output.image.format << 3 * i);
    if (output.image.size != parameters.outputs[0].size) fail("its outputs differ in size");
  }
  return {.defines = {{"BLEND", static_cast<int>(pass.blend)}, {"OUTPUTS", pass.outputs.size()}, {"FORMATS", formats}},
          .user_code = bindings.code_with(*pass.program)};
}

void PassRunner::bind_rays(const PassContext& context, KernelSource& source, glsl::PassParameters& parameters) {
  if (!tracer_) tracer_ = std::make_shared<Tracer>(commands_);
  source.defines["TRACING"] = 1;
  parameters.tracing = tracer_->prepare(context.scene, context.shot);
  parameters.world = context.scene.world();
}

LightingChain PassRunner::bind_lighting(std::span<const graph::Pass* const> passes, const PassContext& context) {
  const graph::Pass chain = chain_lighting(passes);
  glsl::PassParameters parameters{.frame = context.frame};
  KernelSource source = bind(chain, parameters);
  source.defines["LIGHTING"] = 1;
  bind_surroundings(*chain.program, context, source, parameters);
  ask_for_air(*chain.program, context, source);
  if (chain.traces_rays) bind_rays(context, source, parameters);
  return {std::move(source), commands_.stage(std::vector{parameters})};
}

const DeviceScene& PassRunner::shapes_of(const graph::Pass& pass) {
  if (!shapes_.contains(pass.shapes)) {
    shapes_.try_emplace(pass.shapes, kernels_, pack_scene(*pass.shapes)).first->second.pose(*pass.shapes);
  }
  return shapes_.at(pass.shapes);
}

std::uint64_t PassRunner::run_splats(const graph::Pass& pass, const PassContext& context, KernelSource source,
                                     glsl::PassParameters parameters) {
  if (!pass.shapes) return splats_->draw_scene(pass, context, std::move(source), parameters);
  if (pass.depth == DepthTest::scene) parameters.scene_depth = read(graph::resource::depth);
  return splats_->draw_shapes(pass, shapes_of(pass), context.shot, std::move(source), parameters);
}

std::uint64_t PassRunner::splat_coverage(const PassContext& context) {
  return splats_->coverage(context.scene, context.shot);
}

std::uint64_t PassRunner::run_material(const graph::Pass& pass, const PassContext& context, KernelSource source,
                                       glsl::PassParameters parameters) {
  const DeviceScene& scene = pass.kind == Kind::geometry ? context.scene : shapes_of(pass);
  // Values are sampled at the pixel's centre; only the scene's colour is antialiased.
  const bool antialiased = pass.outputs.front() == graph::resource::color && pass.depth != DepthTest::equal;
  RasterMode mode = raster_mode(pass, antialiased ? context.shot.look.samples : 1);
  const bool test_scene = pass.depth == DepthTest::scene && (mode.layered != 0 || pass.kind != Kind::geometry);
  if (test_scene) parameters.scene_depth = read(graph::resource::depth);
  const bool overlaps = pass.report_overlaps && pass.kind == Kind::geometry && scene.node_count() > 0;
  if (overlaps) parameters.overlaps = tally_overlaps(kernels_.tallies(), pass.name, scene.node_count());
  source.file = "passes/material.comp";
  ShadowQuery shadows{.air = ask_for_air(*pass.program, context, source)};
  if (ask_for_surfaces(*pass.program, context, source)) shadows.receivers.emplace();
  const SurfaceUse use =
      std::max(surface_use(*pass.program), shadows.receivers ? SurfaceUse::geometry : SurfaceUse::nothing);
  if (pass.depth == DepthTest::equal) mode.listed = RasterMode::Listed::front;
  if (pass.depth == DepthTest::always && use == SurfaceUse::nothing && mode.samples == 1 && !overlaps)
    mode.listed = RasterMode::Listed::none;
  source.defines.merge(surface_defines(scene.features(), mode.samples));
  source.defines.insert({{"GEOMETRY", use != SurfaceUse::nothing},
                         {"MATERIAL", use == SurfaceUse::material},
                         {"HOLES", mode.layered != 0 && (mode.cutout & scene.features().instance_flags) != 0},
                         {"TEST_SCENE", test_scene},
                         {"TEST_EQUAL", pass.depth == DepthTest::equal},
                         {"OVERLAPS", overlaps}});
  std::vector<KernelSource> sources = Rasteriser::kernels_for(scene.features(), mode);
  sources.push_back(source);
  kernels_.prepare(sources);

  Shot shot = context.shot;
  shot.size = parameters.outputs[0].size;
  parameters.world = scene.world();
  parameters.camera = device_camera(shot);
  std::uint64_t covered = 0;
  for (const glsl::Window& window : windows_of(shot.size)) {
    const Visibility visible = rasteriser_.rasterise(scene, parameters.camera, window, mode);
    parameters.window = window;
    parameters.fragments = visible.fragments;
    if (shadows.receivers) shadows.receivers = {window, visible.fragments, mode.samples};
    if (shadows.receivers || shadows.air) parameters.shadows = context.shadows.prepare(context.scene, shot, shadows);
    commands_.label(pass.name);
    kernels_.run(source, parameters, block_order_count(window));
    covered += sees_splats(pass, scene) ? splats_->draw_solid(scene, source, parameters) : visible.covered_pixels;
  }
  return covered * area(context.shot.size) / area(shot.size);
}

std::optional<std::uint64_t> PassRunner::dispatch(const graph::Pass& pass, const PassContext& context) {
  if (draws_nothing(pass, context.scene)) {
    for (const std::string& output : pass.outputs) targets_.use(output, Targets::Use::write);
    return 0;
  }
  glsl::PassParameters parameters{.frame = context.frame};
  KernelSource source = bind(pass, parameters);
  bind_surroundings(*pass.program, context, source, parameters);
  if (pass.kind != Kind::geometry && pass.kind != Kind::draw && ask_for_air(*pass.program, context, source)) {
    parameters.shadows = context.shadows.prepare(context.scene, context.shot, {.air = true});
    commands_.label(pass.name);
  }
  if (pass.kind == Kind::splat) return run_splats(pass, context, source, parameters);
  if (pass.traces_rays) bind_rays(context, source, parameters);
  if (pass.kind != Kind::fragment && pass.kind != Kind::compute) return run_material(pass, context, source, parameters);
  parameters.window.size = parameters.outputs[0].size;
  source.file = pass.kind == Kind::fragment ? "passes/fragment.comp" : "passes/compute.comp";
  if (pass.kind == Kind::compute) {
    parameters.window.size = pass.size[0] > 0       ? glm::ivec2(pass.size[0], pass.size[1])
                             : pass.storage.empty() ? context.shot.size
                                                    : read(pass.storage.begin()->second).size;
  }
  kernels_.run(source, parameters, area(parameters.window.size));
  return std::nullopt;
}

std::optional<std::uint64_t> PassRunner::run(const graph::Pass& pass, const PassContext& context) {
  return with_context(formatted("pass \"{}\"", pass.name), [&] {
    return requiring(*pass.program, entry_point_of(pass.kind), [&] { return dispatch(pass, context); });
  });
}

}  // namespace tripod::render
