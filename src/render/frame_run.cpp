// Walks one planned frame, and hands each pass to the part of the renderer that draws it.
#include <algorithm>
#include <bit>
#include <glm/trigonometric.hpp>
#include <ranges>

#include "base/format.hpp"
#include "base/portable_math.hpp"
#include "graph/schedule.hpp"
#include "render/passes/frame_info.hpp"
#include "render/passes/lighting_chain.hpp"
#include "render/renderer.hpp"
#include "render/shadow/shadows.hpp"
#include "render/temporal/passes.hpp"

namespace tripod::render {
namespace {

using Form = Output::Form;
namespace resource = graph::resource;

bool writes(const graph::Pass& pass, std::string_view name) {
  return std::ranges::contains(pass.storage | std::views::values, name) || std::ranges::contains(pass.outputs, name);
}

bool touches(const graph::Pass& pass, std::string_view name) {
  return std::ranges::contains(pass.inputs | std::views::values, name) ||
         (pass.kind != graph::Kind::lighting && writes(pass, name));
}

bool has_builtin(const graph::Frame& frame, std::string_view name) {
  return std::ranges::any_of(
      frame.queue, [&](const graph::Pass& pass) { return pass.kind == graph::Kind::builtin && pass.name == name; });
}

float factor_of(const Exposure& exposure) { return static_cast<float>(portable::exp2(exposure.stops)); }

/// The request's shot, with what its passes do to the sun, and the exposure that was last metered.
Shot lit_shot(const FrameRequest& request, const std::optional<Exposure>& metered) {
  Shot shot = request.shot;
  for (const graph::Pass& pass : request.planned.queue)
    if (pass.debug_channel == 0) shot.look.sun_filter *= std::bit_cast<glm::vec3>(pass.sun_filter);
  if (metered && has_builtin(request.planned, temporal::meter)) shot.look.exposure = factor_of(*metered);
  return shot;
}

Shot jittered(Shot shot, const FrameRequest& request) {
  if (has_builtin(request.planned, temporal::antialias))
    shot.jitter += sample_offset(request.index % history_frames, history_frames);
  return shot;
}

/// The built-in pass that fills the scene's buffers is a geometry pass like any feature's.
graph::Pass buffers_pass(graph::Pass pass) {
  static const std::map<std::string_view, std::string_view> values{
      {resource::depth, "vec4(s.depth)"},
      {resource::normal, "vec4(s.normal, s.roughness)"},
      {resource::motion, "vec4(s.motion, 0, 0)"},
      {resource::id, "vec4(s.node + 1)"},
      {resource::specular, "tripod_specular_albedo(s, s.metallic)"}};
  std::string body;
  for (std::size_t i = 1; i < pass.outputs.size(); ++i)
    body += formatted("output{} = {}; ", i, values.at(pass.outputs[i]));
  pass.kind = graph::Kind::geometry;
  pass.geometry = graph::GeometrySet::opaque;
  pass.depth = graph::DepthTest::nearest;
  pass.program = std::make_shared<graph::Program>(
      formatted("vec4 fragment(Surface s) {{ {}return {}; }}", body, values.at(pass.outputs.front())), pass.name);
  return pass;
}

}  // namespace

/// The state of one frame while its passes run.
class Renderer::FrameRun {
 public:
  FrameRun(Renderer& renderer, const DeviceScene& scene, const FrameRequest& request)
      : r_(renderer),
        scene_(scene),
        request_(request),
        view_shot_(lit_shot(request, renderer.meter_.latest())),
        shot_(jittered(view_shot_, request)),
        context_(context_of(shot_)),
        view_context_(context_of(view_shot_)),
        color_is_used_(request.samples > 1 || has_builtin(request.planned, temporal::antialias) ||
                       has_builtin(request.planned, temporal::meter)) {
    for (const Output& output : request.outputs) add_output(output);
    for (const auto* passes : {&request.planned.dispatches, &request.planned.queue}) {
      for (const graph::Pass& pass : *passes) {
        if (pass.kind == graph::Kind::builtin || !touches(pass, resource::color)) continue;
        color_is_used_ = true;
        solids_are_used_ |= passes == &request.planned.queue && pass.phase == graph::Phase::after_opaque;
      }
    }
  }

  FrameResult run() && {
    for (const graph::CameraPass& camera : request_.planned.cameras) run_camera(camera);
    for (const graph::Pass& pass : request_.planned.dispatches) {
      run_pass(pass);
      r_.commands_.barrier();
    }
    const std::vector<bool> barriers = graph::barriers(request_.planned);
    for (const auto& [pass, waits] : std::views::zip(request_.planned.queue, barriers)) {
      if (waits) r_.commands_.barrier();
      pass.kind == graph::Kind::builtin ? run_builtin(pass) : run_pass(pass);
    }
    r_.commands_.barrier();
    // A view of part of the scene, or of none, does not tell whether anything is in sight.
    if (result_.covered_pixels == 0 && !covered_.contains(std::string(resource::color))) measure_coverage();
    for (std::size_t i = 0; i < images_.size(); ++i) export_output(i);
    return std::move(result_);
  }

 private:
  PassContext context_of(const Shot& shot) const {
    return {scene_, shot, r_.shading_.surroundings(), r_.shading_.shadows(), frame_info(scene_, shot, request_)};
  }

  void add_output(const Output& output) {
    const bool values = output.form == Form::values;
    const glm::ivec2 size = request_.shot.size;
    Picture& picture = result_.pictures.emplace_back();
    picture.shape = {.width = static_cast<std::uint32_t>(size.x),
                     .height = static_cast<std::uint32_t>(size.y),
                     .channels = values && output.view ? output.view->channels : 4,
                     .type = !values                               ? SampleType::u8
                             : output.view && output.view->integer ? SampleType::u32
                                                                   : SampleType::f32};
    std::uint64_t address = 0;
    if (!output.is_read()) {
      r_.commands_.reserve(r_.unread_, picture.shape.byte_size());
      picture.buffer = r_.unread_;
      address = r_.unread_.address;
    } else {
      const auto buffer = r_.host_buffers_.take(r_.commands_.device(), picture.shape.byte_size());
      picture.pixels = Blob(buffer, {buffer->mapped, picture.shape.byte_size()});
      address = buffer->address;
    }
    images_.push_back({address, size, values ? glsl::format_rgba32f : glsl::format_rgba8});
    if (!output.view) finals_.push_back({images_.back(), true});
  }

  void export_output(std::size_t i) {
    const std::optional<graph::View>& view = request_.outputs[i].view;
    const auto covered = covered_.find(view ? view->target : std::string(resource::color));
    result_.pictures[i].covered_pixels = covered != covered_.end() ? covered->second : result_.covered_pixels;
    if (!view || request_.outputs[i].form == Form::unread) return;
    r_.commands_.label("view." + view->name);
    r_.passes_.export_view(*view, images_[i], view_context_);
  }

  void cover(std::string_view name, std::uint64_t pixels) {
    std::uint64_t& covered = covered_[std::string(name)];
    covered = std::max(covered, pixels);
    result_.covered_pixels = std::max(result_.covered_pixels, pixels);
  }

  void measure_coverage() {
    r_.commands_.label("scene.coverage");
    const RasterMode mode{.solid = glsl::instance_opaque | glsl::instance_masked | glsl::instance_transparent};
    for (const glsl::Window& window : windows_of(request_.shot.size)) {
      result_.covered_pixels +=
          r_.rasteriser_.rasterise(scene_, device_camera(request_.shot), window, mode).covered_pixels;
    }
    if (result_.covered_pixels == 0) result_.covered_pixels = r_.passes_.splat_coverage(view_context_);
  }

  void run_pass(const graph::Pass& pass) {
    if (pass.kind == graph::Kind::lighting) return lighting_passes_.push_back(&pass);
    r_.commands_.label(pass.name);
    if (pass.phase == graph::Phase::after_antialiasing && light_ != resource::color) adopt_antialiased();
    if (const auto pixels = r_.passes_.run(pass, pass.debug_channel == 0 ? context_ : view_context_))
      cover(pass.outputs.front(), *pixels);
    if (pass.debug_channel == 0 && writes(pass, resource::environment))
      r_.shading_.surroundings().paint(r_.passes_.read(resource::environment));
  }

  /// Makes the antialiased light the scene's colour, without a copy.
  void adopt_antialiased() {
    gpu::Buffer light = r_.targets_.use(light_, Targets::Use::read).buffer;
    r_.targets_.exchange(resource::color, light);
    r_.targets_.exchange(std::exchange(light_, resource::color), light);
  }

  void run_camera(const graph::CameraPass& camera) {
    const Destination destination{r_.targets_.overwrite(camera.output)};
    const glm::dvec3 eye = std::bit_cast<glm::dvec3>(camera.eye);
    scene::Viewpoint view{.eye = eye,
                          .axes = scene::look_along(std::bit_cast<glm::dvec3>(camera.target) - eye),
                          .half_height = camera.ortho ? *camera.ortho / 2 : portable::tan(glm::radians(camera.fov) / 2),
                          .orthographic = camera.ortho.has_value()};
    scene::fit_clipping(view, request_.bounds);
    const Look& look = camera.isolated ? request_.isolated_look : request_.shot.look;
    r_.shading_.draw(scene_, {.size = destination.image.size, .view = view, .previous_view = view, .look = look},
                     {&destination, 1});
  }

  void draw_buffers(graph::Pass pass) {
    for (const std::vector<std::string> all = pass.outputs;
         const auto some : all | std::views::chunk(glsl::max_outputs)) {
      pass.outputs.assign_range(some);
      run_pass(buffers_pass(pass));
    }
  }

  /// Once a frame, as late as can be: their inputs are then as the shading will find them.
  void bind_lighting() {
    if (lighting_passes_.empty()) return;
    lighting_ = r_.passes_.bind_lighting(std::exchange(lighting_passes_, {}), context_);
    shot_.lighting = &lighting_;
    r_.commands_.barrier();
  }

  void draw_solids() {
    bind_lighting();
    r_.supersampler_.draw(
        shot_, request_.samples, r_.targets_.overwrite(resource::color),
        [&](const Shot& shot, const glsl::Image& image) { r_.shading_.draw_solids(scene_, shot, image); });
  }

  void draw_color() {
    bind_lighting();
    const glsl::Image color = color_is_used_ ? r_.targets_.overwrite(resource::color) : glsl::Image();
    r_.supersampler_.draw(shot_, request_.samples, color, [&](const Shot& shot, const glsl::Image& image) {
      const std::vector<Destination> to = color_is_used_ ? std::vector{Destination{image}} : finals_;
      cover(resource::color,
            r_.shading_.draw(scene_, shot, to, solids_are_used_ ? std::optional(color) : std::nullopt));
    });
  }

  void finish() {
    Look look = shot_.look;
    if (result_.exposure) look.exposure = factor_of(*result_.exposure);
    for (const Destination& final : finals_) r_.shading_.finish(look, r_.passes_.read(light_), final.image);
  }

  /// The three colour passes run as one whenever no other pass could tell.
  void run_builtin(const graph::Pass& pass) {
    if (pass.name == graph::builtin::buffers) return draw_buffers(pass);
    if (pass.name == graph::builtin::opaque) return solids_are_used_ ? draw_solids() : void();
    if (pass.name == graph::builtin::transparent) return draw_color();
    if (!color_is_used_) return;
    r_.commands_.label(pass.name);
    if (pass.name == temporal::guide) r_.antialiaser_.draw_guide(pass, scene_, shot_);
    if (pass.name == temporal::meter)
      result_.exposure = r_.meter_.adapt(r_.passes_.read(resource::color), request_.step);
    if (pass.name == temporal::antialias) light_ = r_.antialiaser_.resolve(pass);
    if (pass.name == graph::builtin::finish) finish();
  }

  Renderer& r_;
  const DeviceScene& scene_;
  const FrameRequest& request_;
  Shot view_shot_;
  Shot shot_;  ///< With this frame's jitter.
  PassContext context_;
  PassContext view_context_;            ///< Views sample the pixel's centre, whatever the antialiasing.
  std::string light_{resource::color};  ///< The resource that the finish reads.
  std::vector<const graph::Pass*> lighting_passes_;
  LightingChain lighting_;
  FrameResult result_;
  std::vector<glsl::Image> images_;  ///< One per output.
  std::vector<Destination> finals_;
  std::map<std::string, std::uint64_t> covered_;  ///< By the resource drawn into.
  bool color_is_used_ = false;
  bool solids_are_used_ = false;
};

FrameResult Renderer::run_passes(const DeviceScene& scene, const FrameRequest& request) {
  return FrameRun(*this, scene, request).run();
}

}  // namespace tripod::render
