#include "render/passes/pixel_probe.hpp"

#include <algorithm>
#include <bit>

#include "base/format.hpp"
#include "render/passes/pass_runner.hpp"
#include "render/splat/probe.hpp"

namespace tripod::render {
namespace {

std::string record_code(std::span<const SurfaceField> fields) {
  std::string body;
  for (const SurfaceField& field : fields) {
    for (std::size_t i = 0; i < field.size; ++i) {
      body +=
          formatted("  tripod_put({}(s.{}.{}));\n", field.integer ? "uint" : "floatBitsToUint", field.name, "xyzw"[i]);
    }
  }
  return formatted("void tripod_record(Surface s) {{\n{}}}\n", body);
}

/// The records, end to end.
std::vector<std::uint32_t> read_records(Kernels& kernels, const KernelSource& kernel,
                                        glsl::ProbeParameters parameters) {
  gpu::Commands& commands = kernels.commands();
  const std::size_t capacity = std::size_t{parameters.capacity} * parameters.record_words;
  const gpu::Buffer buffer = commands.device().create_buffer(4 * (1 + capacity), gpu::Memory::readback);
  parameters.records = buffer.address;
  kernels.run(kernel, parameters, parameters.capacity);
  commands.flush();
  const auto* words = reinterpret_cast<const std::uint32_t*>(buffer.mapped);
  if (words[0] <= parameters.capacity) return {words + 1, words + 1 + std::size_t{words[0]} * parameters.record_words};
  parameters.capacity = words[0];
  return read_records(kernels, kernel, parameters);
}

ProbedFragment decode(const std::uint32_t* words, std::span<const SurfaceField> fields) {
  ProbedFragment fragment;
  for (const SurfaceField& field : fields) {
    for (std::size_t i = 0; i < field.size; ++i, ++words)
      fragment.fields[field.name].push_back(field.integer ? *words : double{std::bit_cast<float>(*words)});
  }
  return fragment;
}

}  // namespace

std::vector<ProbedFragment> probe_pixel(Kernels& kernels, const DeviceScene& scene, const Shot& shot,
                                        const glm::ivec2& pixel, std::span<const SurfaceField> fields) {
  // A smaller window would clip triangles elsewhere than a capture does.
  const std::vector<glsl::Window> windows = windows_of(shot.size);
  const glsl::Window window = *std::ranges::find_if(
      windows, [&](const glsl::Window& each) { return glm::all(glm::lessThan(pixel, each.origin + each.size)); });
  glsl::ProbeParameters parameters{.world = scene.world(),
                                   .camera = device_camera(shot),
                                   .window = window,
                                   .pixel = pixel - window.origin,
                                   .capacity = 16,
                                   .record_words = 1};
  for (const SurfaceField& field : fields) parameters.record_words += field.size;

  const std::string code = record_code(fields);
  Counters counters;
  Rasteriser rasteriser(kernels, counters);
  const auto records_under = [&](graph::DepthTest depth) {
    const graph::Pass pass{.kind = graph::Kind::geometry, .geometry = graph::GeometrySet::all, .depth = depth};
    parameters.fragments = rasteriser.rasterise(scene, parameters.camera, window, raster_mode(pass, 1)).fragments;
    return read_records(kernels, {"passes/probe.comp", surface_defines(scene.features(), 1), code}, parameters);
  };
  const std::vector<std::uint32_t> winner = records_under(graph::DepthTest::nearest);
  const std::vector<std::uint32_t> splat =
      probe_splat(kernels, rasteriser, scene,
                  {parameters.camera, window, parameters.fragments, pixel, code, parameters.record_words - 1});
  const std::vector<std::uint32_t> all = records_under(graph::DepthTest::always);
  kernels.commands().end_frame();

  std::vector<ProbedFragment> fragments;
  for (std::size_t at = 0; at < all.size(); at += parameters.record_words) {
    fragments.push_back(decode(&all[at + 1], fields));
    fragments.back().won = splat.empty() && !winner.empty() && winner.front() == all[at];
  }
  if (splat.empty()) return fragments;
  ProbedFragment shown = decode(splat.data(), fields);
  shown.won = true;
  const auto is_behind = [&](const ProbedFragment& other) {
    return other.fields.at("depth") >= shown.fields.at("depth");
  };
  fragments.insert(std::ranges::find_if(fragments, is_behind), shown);
  return fragments;
}

}  // namespace tripod::render
