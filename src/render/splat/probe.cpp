#include "render/splat/probe.hpp"

#include "render/passes/bindings.hpp"
#include "render/splat/painter.hpp"

namespace tripod::render {
namespace {

constexpr std::string_view recorder = R"(
int cursor = 0;
void tripod_put(uint word) { imageStore(record, ivec2(cursor++, 0), vec4(uintBitsToFloat(word))); }
void tripod_record(Surface s);
vec4 fragment(Surface s) {
  if (vec2(s.pixel) == wanted) {
    tripod_put(1);
    tripod_record(s);
  }
  discard;
}
)";

}  // namespace

std::vector<std::uint32_t> probe_splat(Kernels& kernels, Rasteriser& rasteriser, const DeviceScene& scene,
                                       const SplatProbe& probe) {
  if (scene.clouds().empty()) return {};
  gpu::Commands& commands = kernels.commands();
  const gpu::Buffer record = commands.create_zeroed(sizeof(std::uint32_t) * (1 + probe.words));
  Bindings bindings;
  bindings.add_image("image2D", "record", {record.address, glm::ivec2(1 + probe.words, 1), glsl::format_r32f});
  bindings.add_value("wanted", {static_cast<float>(probe.pixel.x), static_cast<float>(probe.pixel.y)});
  KernelSource source{.defines = surface_defines(scene.features(), 1),
                      .user_code = bindings.code_with({std::string(recorder) + probe.record, "probe"})};
  source.defines.insert({{"MATERIAL", 1}, {"BLEND", 0}, {"OUTPUTS", 0}, {"FORMATS", 0}});

  Counters counters;
  SplatPainter(kernels, rasteriser, counters)
      .draw_solid(scene, source,
                  {.camera = probe.camera,
                   .window = probe.window,
                   .fragments = probe.nearest_meshes,
                   .slots = commands.stage(bindings.images),
                   .values = commands.stage(bindings.values)});
  const auto words = commands.read_now<std::uint32_t>(record, 1 + probe.words);
  return {words.front() != 0 ? words.begin() + 1 : words.end(), words.end()};
}

}  // namespace tripod::render
