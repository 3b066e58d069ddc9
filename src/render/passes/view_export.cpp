// Writes a view's target out, as a picture or as numbers.
#include "render/passes/bindings.hpp"
#include "render/passes/pass_runner.hpp"

namespace tripod::render {

std::uint64_t PassRunner::measure_range(const glsl::Image& values) {
  commands_.reserve(range_, 8);
  commands_.barrier();
  commands_.fill(range_, 0, 8);
  commands_.barrier();
  kernels_.run({"passes/range.comp", {{"FORMAT", values.format}}}, glsl::ExportParameters{values, range_.address},
               area(values.size));
  commands_.barrier();
  return range_.address;
}

void PassRunner::export_view(const graph::View& view, const glsl::Image& target, const PassContext& context) {
  const glsl::Image values = read(view.target);
  if (target.format != glsl::format_rgba8) {
    return kernels_.run({"passes/export.comp", {{"FORMAT", values.format}}},
                        glsl::ExportParameters{values, target.address, view.channels, view.integer}, area(values.size));
  }
  const graph::Program picture =
      view.picture ? *view.picture : graph::Program{"vec4 picture(vec4 value) { return value; }", "picture"};
  Bindings bindings;
  bindings.add_image("sampler2D", "tripod_values", values);
  glsl::PassParameters parameters{.frame = context.frame, .slots = commands_.stage(bindings.images)};
  if (mentions(picture, "value_range")) {
    bindings.add("vec2", "value_range", "tripod_value_range()");
    parameters.values = measure_range(values);
  }
  const std::string code = bindings.code_with(picture) +
                           "vec4 picture(vec4 value);\n"
                           "vec4 fragment(vec2 uv) { return picture(texelFetch(tripod_values, tripod_pixel, 0)); }";
  with_context(formatted("view \"{}\"", view.name),
               [&] { requiring(picture, "vec4 picture(vec4 value)", [&] { run_builtin(code, parameters, target); }); });
}

}  // namespace tripod::render
