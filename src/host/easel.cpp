#include <cstring>

#include "base/error.hpp"
#include "gpu/glsl.hpp"
#include "host/frame_source.hpp"
#include "host/instruments.hpp"
#include "tripod/painter.hpp"

namespace tripod::host {
namespace {

using Form = render::Output::Form;

PainterDevice painter_device(const gpu::Device& device) {
  return {.instance = device.adapter().instance->handle(),
          .adapter = device.adapter().handle,
          .device = device.handle(),
          .queue_family = device.adapter().queue_family,
          .queue = device.queue(),
          .format = gpu::Image::format};
}

class Easel final : public FrameSource {
 public:
  Easel(std::unique_ptr<Painter> painter, const Settings& settings, Engine& engine)
      : settings_(settings), engine_(engine), commands_(engine.renderer.commands()), painter_(std::move(painter)) {}

  Engine& engine() const override { return engine_; }

  render::FrameResult render(const Moment& moment, graph::Frame, std::vector<render::Output> outputs) override {
    const Form form = outputs.front().form;
    if (form == Form::values) fail("a painter's frames are pictures; write a .png, .jpg or .webp");
    const glm::uvec2 size = settings_.size;
    if (size != glm::uvec2(canvas_.size.width, canvas_.size.height))
      canvas_ = engine_.device.create_image({size.x, size.y});
    paint(moment);

    // What the painter covered is not known, so no frame counts as empty.
    render::Picture picture{
        .shape = {size.x, size.y}, .covered_pixels = std::uint64_t{size.x} * size.y, .canvas = canvas_};
    form == Form::picture ? engine_.renderer.read_back(picture) : commands_.end_frame();
    return {.pictures = {picture},
            .covered_pixels = picture.covered_pixels,
            .counters = {{"readbacks", form == Form::picture}},
            .timings = commands_.take_timings()};
  }

 private:
  void paint(const Moment& moment) {
    const gpu::Api& vk = engine_.device.vk();
    commands_.label("painter");
    const Canvas canvas{.commands = commands_.recording(),
                        .image = canvas_.handle.get(),
                        .view = canvas_.view.get(),
                        .size = canvas_.size,
                        .frame = moment.frame,
                        .time = moment.time,
                        .step = moment.step,
                        .camera = camera_report(moment.view, settings_.size)};
    constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    constexpr VkClearColorValue black{.float32 = {0, 0, 0, 1}};
    gpu::transition(vk, canvas.commands, canvas.image, VK_IMAGE_LAYOUT_UNDEFINED, general);
    vk.CmdClearColorImage(canvas.commands, canvas.image, general, &black, 1, &gpu::whole_image);
    gpu::transition(vk, canvas.commands, canvas.image, general, general);
    try {
      painter_->paint(canvas);
    } catch (...) {
      commands_.discard();
      throw;
    }
    gpu::transition(vk, canvas.commands, canvas.image, general, general);
  }

  const Settings& settings_;
  Engine& engine_;
  gpu::Commands& commands_;
  gpu::Image canvas_;
  std::unique_ptr<Painter> painter_;
};

}  // namespace

std::unique_ptr<FrameSource> set_up_easel(const Request& request, const Stage& stage, Resources& resources,
                                          Deadline deadline) {
  const Settings& settings = stage.settings();
  if (!request.scene.empty()) fail("a request has a scene or a painter, not both");
  if (stage.has_scripts()) fail("--pass and --feature belong to the scene renderer; a painter has only its picture");
  Engine& engine = resources.engine();
  engine.renderer.commands().set_deadline(deadline);
  engine.renderer.restart();
  std::unique_ptr<Painter> painter = request.painter(painter_device(engine.device));
  if (!painter) fail("the request's painter function returned nothing");
  return std::make_unique<Easel>(std::move(painter), settings, engine);
}

}  // namespace tripod::host

std::vector<std::uint32_t> tripod::compile_shader(VkShaderStageFlagBits stage, const std::string& glsl) {
  using enum gpu::ShaderStage;
  if (stage != VK_SHADER_STAGE_VERTEX_BIT && stage != VK_SHADER_STAGE_FRAGMENT_BIT &&
      stage != VK_SHADER_STAGE_COMPUTE_BIT)
    fail("compile_shader takes a vertex, fragment or compute shader");
  const Blob spirv = gpu::compile_glsl(glsl, stage == VK_SHADER_STAGE_VERTEX_BIT     ? vertex
                                             : stage == VK_SHADER_STAGE_FRAGMENT_BIT ? fragment
                                                                                     : compute);
  std::vector<std::uint32_t> words(spirv.size() / 4);
  std::memcpy(words.data(), spirv.data(), spirv.size());
  return words;
}
