#include "window/presenter.hpp"

#include <algorithm>
#include <bit>

#include "gpu/glsl.hpp"

namespace tripod {
std::optional<std::string_view> window_shader(std::string_view path);
}

namespace tripod::window {
namespace {

constexpr std::uint32_t image_bindings = 2;

/// As present.comp declares them.
struct Push {
  std::uint64_t picture;
  std::uint64_t panel;
  VkExtent2D size;
  VkExtent2D panel_size;
};

struct Group {
  std::uint32_t size;
  std::uint32_t pixels;
};

/// The software device runs a group as one SIMD vector, and starting one costs it a call; so its groups loop.
Group group_for(const gpu::Device& device) { return device.adapter().software ? Group{8, 4096} : Group{64, 256}; }

std::string present_source(Group group, bool from_canvas) {
  const auto define = [](const std::string& name, std::uint32_t value) {
    return "#define " + name + ' ' + std::to_string(value) + '\n';
  };
  return "#version 460\n" + define("FROM_CANVAS", from_canvas) + define("GROUP_SIZE", group.size) +
         define("GROUP_PIXELS", group.pixels) + std::string(*window_shader("present.comp"));
}

void copy_opaque(const std::uint32_t* from, std::size_t count, std::uint32_t* to, bool swap_red_and_blue) {
  std::transform(from, from + count, to, [=](std::uint32_t rgba) {
    const std::uint32_t red_and_blue = rgba & 0x00ff00ff;
    return 0xff000000 | (rgba & 0xff00) | (swap_red_and_blue ? std::rotl(red_and_blue, 16) : red_and_blue);
  });
}

}  // namespace

Presenter::Presenter(gpu::Device& device, gpu::Owned<VkSurfaceKHR> surface, bool direct)
    : device_(device),
      direct_(direct),
      swapchain_(device, std::move(surface), direct ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_TRANSFER_DST_BIT) {
  if (direct) create_layouts();
}

void Presenter::create_layouts() {
  const gpu::Api& vk = device_.vk();
  const VkDescriptorSetLayoutBinding bindings[image_bindings] = {
      {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
      {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
  set_layout_ = device_.create(vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout,
                               {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                .bindingCount = image_bindings,
                                .pBindings = bindings});
  VkDescriptorSetLayout set_layout = set_layout_.get();
  const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = sizeof(Push)};
  layout_ = device_.create(vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
                           {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                            .setLayoutCount = 1,
                            .pSetLayouts = &set_layout,
                            .pushConstantRangeCount = 1,
                            .pPushConstantRanges = &push});
  constexpr std::uint32_t sets = gpu::Swapchain::frames_in_flight;
  const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, sets * image_bindings};
  pool_ = device_.create(vk.CreateDescriptorPool, vk.DestroyDescriptorPool,
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                          .maxSets = sets,
                          .poolSizeCount = 1,
                          .pPoolSizes = &room});
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_.get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &set_layout};
  for (Slot& slot : slots_)
    gpu::check(vk.AllocateDescriptorSets(device_.handle(), &info, &slot.images), "allocate descriptors");
}

std::byte* Presenter::reserve_upload(Slot& slot, std::size_t size) {
  if (!slot.upload.handle || slot.upload.size < size) slot.upload = device_.create_buffer(size, gpu::Memory::upload);
  return slot.upload.mapped;
}

bool Presenter::present(const render::Picture& picture, const Image& panel) {
  if (direct_ && !pipeline_) {
    const std::string source = present_source(group_for(device_), picture.canvas.view != nullptr);
    pipeline_ = device_.create_pipeline(gpu::compile_glsl(source), layout_.get());
  }
  const std::optional<gpu::Swapchain::Frame> frame = swapchain_.acquire();
  if (!frame) return false;
  direct_ ? store(*frame, picture, panel) : upload(*frame, picture, panel);
  swapchain_.present(*frame);
  return true;
}

void Presenter::store(const gpu::Swapchain::Frame& frame, const render::Picture& picture, const Image& panel) {
  const gpu::Api& vk = device_.vk();
  Slot& slot = slots_[frame.slot];
  slot.picture = picture;
  std::ranges::copy(panel.data, reserve_upload(slot, panel.data.size()));

  const VkDescriptorImageInfo images[image_bindings] = {{nullptr, frame.view, VK_IMAGE_LAYOUT_GENERAL},
                                                        {nullptr, picture.canvas.view.get(), VK_IMAGE_LAYOUT_GENERAL}};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = slot.images,
                                   .descriptorCount = picture.canvas.view ? image_bindings : 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                   .pImageInfo = images};
  vk.UpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);

  const Push push{.picture = picture.buffer.address,
                  .panel = slot.upload.address,
                  .size = {picture.shape.width, picture.shape.height},
                  .panel_size = {panel.shape.width, panel.shape.height}};
  constexpr VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
  vk.CmdBindPipeline(frame.commands, compute, pipeline_.get());
  vk.CmdBindDescriptorSets(frame.commands, compute, layout_.get(), 0, 1, &slot.images, 0, nullptr);
  vk.CmdPushConstants(frame.commands, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
  const std::uint32_t span = group_for(device_).pixels;
  vk.CmdDispatch(frame.commands, (push.size.width + span - 1) / span, push.size.height, 1);
}

void Presenter::upload(const gpu::Swapchain::Frame& frame, const render::Picture& picture, const Image& panel) {
  Slot& slot = slots_[frame.slot];
  const ImageShape& shape = picture.shape;
  auto* to = reinterpret_cast<std::uint32_t*>(reserve_upload(slot, shape.byte_size()));
  const bool swap = swapchain_.blue_first();
  copy_opaque(reinterpret_cast<const std::uint32_t*>(picture.pixels.data()), shape.pixel_count(), to, swap);
  for (std::size_t y = 0; y < panel.shape.height; ++y)
    copy_opaque(&panel.samples<std::uint32_t>()[y * panel.shape.width], panel.shape.width, to + y * shape.width, swap);
  const VkBufferImageCopy region = gpu::packed_rows({shape.width, shape.height});
  device_.vk().CmdCopyBufferToImage(frame.commands, slot.upload.handle.get(), frame.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                                    &region);
}

}  // namespace tripod::window
