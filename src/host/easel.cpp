#include <cstring>

#include "base/error.hpp"
#include "gpu/glsl.hpp"
#include "host/instruments.hpp"
#include "host/studio.hpp"
#include "tripod/painter.hpp"

namespace tripod::host {
namespace {

using Form = render::Output::Form;

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;

/// The scene renderer as a painter. Its compute passes have been submitted by the time that it is asked.
class ScenePainter final : public Painter {
 public:
  ScenePainter(Stage& stage, Resources& resources, Deadline deadline) : studio_(stage, resources, deadline) {}

  render::FrameResult render(const Moment& moment, graph::Frame planned, const std::optional<graph::View>& view) {
    render::FrameResult result = studio_.render(moment, std::move(planned), {{view, Form::resident}}, [] {});
    studio_.engine().renderer.complete(result);
    picture_ = result.pictures.front().buffer;
    return result;
  }

  void paint(const Canvas& canvas) override {
    const gpu::Api& vk = studio_.engine().device.vk();
    const VkBufferImageCopy region = gpu::packed_rows(canvas.size);
    gpu::transition(vk, canvas.commands, canvas.image, general, general);
    vk.CmdCopyBufferToImage(canvas.commands, picture_.handle.get(), canvas.image, general, 1, &region);
    gpu::transition(vk, canvas.commands, canvas.image, general, general);
  }

 private:
  Studio studio_;
  gpu::Buffer picture_;
};

PainterDevice painter_device(const gpu::Device& device, Painter* scene) {
  return {.instance = device.adapter().instance->handle(),
          .adapter = device.adapter().handle,
          .device = device.handle(),
          .queue_family = device.adapter().queue_family,
          .queue = device.queue(),
          .format = gpu::Image::format,
          .scene = scene};
}

class Easel final : public FrameSource {
 public:
  Easel(const Request& request, const Settings& settings, Engine& engine, std::unique_ptr<ScenePainter> scene)
      : settings_(settings),
        engine_(engine),
        commands_(engine.renderer.commands()),
        scene_(std::move(scene)),
        painter_(request.painter(painter_device(engine.device, scene_.get()))) {
    if (!painter_) fail("the request's painter function returned nothing");
  }
  Easel(const Easel&) = delete;
  Easel& operator=(const Easel&) = delete;
  ~Easel() override { commands_.drain(); }

  Engine& engine() const override { return engine_; }

  render::FrameResult render(const Moment& moment, graph::Frame planned, std::vector<render::Output> outputs,
                             const std::function<void()>&) override {
    const auto& [view, form] = outputs.front();
    if (form == Form::values) fail("a painter's frames are pictures; write a .png, .jpg or .webp");
    const glm::uvec2 size = settings_.size;
    // What a painter covered is not known, so without a scene no frame counts as empty.
    render::FrameResult result = scene_ ? scene_->render(moment, std::move(planned), view)
                                        : render::FrameResult{.covered_pixels = std::uint64_t{size.x} * size.y};
    const bool resized = size != glm::uvec2(canvas_.size.width, canvas_.size.height);
    if (resized || !painter_->overlaps_frames()) commands_.wait_for_submitted();
    result.overlapped = commands_.overlapping();
    if (resized) canvas_ = engine_.device.create_image({size.x, size.y});
    paint(moment);

    result.pictures = {{.shape = {size.x, size.y}, .covered_pixels = result.covered_pixels, .canvas = canvas_}};
    result.counters["readbacks"] = form == Form::picture;
    engine_.renderer.submit(result);
    if (form == Form::picture) engine_.renderer.read_back(result.pictures.front());
    return result;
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
                        .camera = camera_report(moment.view, settings_.size),
                        .slot = painted_ % 2};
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
    ++painted_;
  }

  const Settings& settings_;
  Engine& engine_;
  gpu::Commands& commands_;
  gpu::Image canvas_;
  std::uint32_t painted_ = 0;
  std::unique_ptr<ScenePainter> scene_;
  std::unique_ptr<Painter> painter_;
};

}  // namespace

std::unique_ptr<FrameSource> set_up_easel(const Request& request, Stage& stage, Resources& resources,
                                          Deadline deadline) {
  std::unique_ptr<ScenePainter> scene;
  if (!request.scene.empty()) {
    if (stage.views().size() > 1) fail("--pass: a painter has one picture, so it takes one view");
    scene = std::make_unique<ScenePainter>(stage, resources, deadline);
  } else if (stage.has_scripts()) {
    fail("--pass and --feature belong to the scene renderer, and this painter has no scene");
  }
  Engine& engine = resources.engine();
  engine.renderer.commands().set_deadline(deadline);
  engine.renderer.restart();
  return std::make_unique<Easel>(request, stage.settings(), engine, std::move(scene));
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
