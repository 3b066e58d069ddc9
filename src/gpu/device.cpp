#include "gpu/device.hpp"

#include <algorithm>
#include <utility>

#include "base/cache.hpp"
#include "base/error.hpp"

namespace tripod::gpu {
namespace {

constexpr std::size_t page_size = 4096;
constexpr auto host_memory = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
constexpr VkPushConstantRange parameter_address{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                                .size = sizeof(std::uint64_t)};

thread_local std::size_t current_lane = 0;

struct BufferParts {
  Blob host;
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
};

}  // namespace

Lane::Lane(std::size_t index) { current_lane = index; }
Lane::~Lane() { current_lane = 0; }

Device::Device(Adapter adapter)
    : adapter_(std::move(adapter)), queues_(adapter_.queue_count), dropped_(queues_.size()) {
  const std::vector<float> priorities(queues_.size(), 1);
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = adapter_.queue_family,
                                      .queueCount = adapter_.queue_count,
                                      .pQueuePriorities = priorities.data()};
  const Needs& needs = adapter_.instance->needs();
  const bool presents = !needs.surface.empty();
  const VkPhysicalDeviceFeatures core{.shaderStorageImageWriteWithoutFormat = presents, .shaderInt64 = VK_TRUE};
  VkPhysicalDeviceShaderObjectFeaturesEXT shader_objects{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, .shaderObject = VK_TRUE};
  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                       .pNext = adapter_.software ? &shader_objects : nullptr,
                                       .shaderBufferInt64Atomics = VK_TRUE,
                                       .scalarBlockLayout = VK_TRUE,
                                       .bufferDeviceAddress = VK_TRUE};
  VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                       .pNext = v12.pNext,
                                       .synchronization2 = VK_TRUE,
                                       .dynamicRendering = VK_TRUE};
  if (needs.graphics) v12.pNext = &v13;
  std::vector<const char*> extensions;
  if (adapter_.software) extensions = {VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME, VK_EXT_SHADER_OBJECT_EXTENSION_NAME};
  if (presents) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &v12,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data(),
                                .pEnabledFeatures = &core};
  VkDevice device = nullptr;
  check(vk().CreateDevice(adapter_.handle, &info, nullptr, &device), "open the device");
  handle_.reset(device, [this](VkDevice dropped) {
    if (!abandoned_) vk().DestroyDevice(dropped, nullptr);
  });
  for (std::size_t i = 0; i < queues_.size(); ++i) vk().GetDeviceQueue(device, adapter_.queue_family, i, &queues_[i]);
  vk().GetPhysicalDeviceMemoryProperties(adapter_.handle, &memory_);

  layout_ = create(vk().CreatePipelineLayout, vk().DestroyPipelineLayout,
                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                    .pushConstantRangeCount = 1,
                    .pPushConstantRanges = &parameter_address});
}

Device::~Device() {
  // The stuck shader is still using the instance and the memory.
  if (abandoned_) new (std::nothrow) std::pair(adapter_, std::move(dropped_));  // NOLINT(bugprone-unused-return-value)
}

VkQueue Device::queue() const { return queues_[current_lane]; }

std::uint32_t Device::memory_type(std::uint32_t allowed, Memory memory) const {
  const VkMemoryPropertyFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags needed = memory == Memory::device ? 0 : host;
  const VkMemoryPropertyFlags liked =
      memory == Memory::readback ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  for (const VkMemoryPropertyFlags wanted : {needed | liked, needed}) {
    for (std::uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) && (memory_.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
    }
  }
  fail(ErrorCode::device, "{} has no suitable kind of memory", adapter_.name);
}

Owned<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& needs, Memory memory, const void* next) {
  const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .pNext = next,
                                        .allocationSize = needs.size,
                                        .memoryTypeIndex = memory_type(needs.memoryTypeBits, memory)};
  VkDeviceMemory storage = nullptr;
  check(vk().AllocateMemory(handle(), &allocation, nullptr, &storage),
        formatted("allocate {} MiB", needs.size >> 20).c_str());
  return own(storage, vk().FreeMemory);
}

Buffer Device::make_buffer(std::size_t size, Memory memory, const Blob* host) {
  const std::size_t padded = (size + page_size - 1) / page_size * page_size;
  const VkExternalMemoryBufferCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                  .handleTypes = host_memory};
  auto parts = std::make_shared<BufferParts>(host ? *host : Blob());
  parts->buffer = create(vk().CreateBuffer, vk().DestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .pNext = host ? &external : nullptr,
                          .size = padded,
                          .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                   VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkBuffer buffer = parts->buffer.get();
  VkMemoryRequirements needs{};
  vk().GetBufferMemoryRequirements(handle(), buffer, &needs);

  const VkImportMemoryHostPointerInfoEXT import{.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                                .handleType = host_memory,
                                                .pHostPointer = const_cast<std::byte*>(parts->host.data())};
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .pNext = host ? &import : nullptr,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  parts->memory = allocate(needs, memory, &flags);
  VkDeviceMemory storage = parts->memory.get();
  check(vk().BindBufferMemory(handle(), buffer, storage, 0), "bind memory");

  void* mapped = nullptr;
  if (memory != Memory::device) check(vk().MapMemory(handle(), storage, 0, VK_WHOLE_SIZE, 0, &mapped), "map memory");
  const VkBufferDeviceAddressInfo address{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
  const auto drop = [this, parts](VkBuffer) mutable {
    const std::scoped_lock lock(mutex_);
    dropped_[current_lane].push_back(std::move(parts));
  };
  return {{buffer, drop}, vk().GetBufferDeviceAddress(handle(), &address), size, static_cast<std::byte*>(mapped)};
}

Buffer Device::create_buffer(std::size_t size, Memory memory) {
  size = std::max<std::size_t>(size, 4);
  if (!adapter_.software) return make_buffer(size, memory, nullptr);
  // The driver may read an element past the end on behalf of lanes that have left a loop.
  Blob pages;
  try {
    pages = Pages(size + page_size).blob();
  } catch (const Error& error) {
    fail(ErrorCode::device, "the software device is {}", error.what());
  }
  return make_buffer(size, memory, &pages);
}

Buffer Device::import_buffer(const Blob& bytes) { return make_buffer(bytes.size(), Memory::device, &bytes); }

Image Device::create_image(VkExtent2D size) {
  Image image{.size = size};
  image.handle = create(vk().CreateImage, vk().DestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = Image::format,
                         .extent = {size.width, size.height, 1},
                         .mipLevels = 1,
                         .arrayLayers = 1,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                  VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs{};
  vk().GetImageMemoryRequirements(handle(), image.handle.get(), &needs);
  image.memory = allocate(needs, Memory::device, nullptr);
  check(vk().BindImageMemory(handle(), image.handle.get(), image.memory.get(), 0), "bind memory");
  image.view = create_view(image.handle.get(), Image::format);
  return image;
}

Owned<VkImageView> Device::create_view(VkImage image, VkFormat format) {
  return create(vk().CreateImageView, vk().DestroyImageView,
                {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 .image = image,
                 .viewType = VK_IMAGE_VIEW_TYPE_2D,
                 .format = format,
                 .subresourceRange = whole_image});
}

CommandList Device::create_command_list() {
  CommandList list{create(vk().CreateCommandPool, vk().DestroyCommandPool,
                          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                           .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                           .queueFamilyIndex = adapter_.queue_family})};
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = list.pool.get(), .commandBufferCount = 1};
  check(vk().AllocateCommandBuffers(handle(), &info, &list.buffer), "allocate a command buffer");
  return list;
}

void Device::wait_idle() {
  ++idle_waits_;
  if (!abandoned_ && vk().QueueWaitIdle(queue()) != VK_SUCCESS) abandon();
}

Device::Dropped Device::take_dropped_buffers() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(dropped_[current_lane], {});
}

Owned<VkShaderEXT> Device::create_shader(VkShaderCodeTypeEXT type, Bytes code) {
  const VkShaderCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                   .codeType = type,
                                   .codeSize = code.size(),
                                   .pCode = code.data(),
                                   .pName = "main",
                                   .pushConstantRangeCount = 1,
                                   .pPushConstantRanges = &parameter_address};
  VkShaderEXT shader = nullptr;
  check(vk().CreateShadersEXT(handle(), 1, &info, nullptr, &shader), "create a shader");
  if (!shader) fail(ErrorCode::device, "the driver refused its own compiled shader");
  return own(shader, vk().DestroyShaderEXT);
}

Pipeline Device::create_pipeline(Bytes spirv) {
  // The software driver caches machine code, but would optimise the SPIR-V anew in every process, which takes longer
  // than a frame. A shader object's binary holds the result.
  if (adapter_.software) {
    const Hash key =
        hash_of(std::as_bytes(std::span(adapter_.properties.pipelineCacheUUID))).then(adapter_.driver).then(spirv);
    const Blob binary = Cache::shared().get(key, [&] {
      const Owned<VkShaderEXT> shader = create_shader(VK_SHADER_CODE_TYPE_SPIRV_EXT, spirv);
      std::size_t size = 0;
      check(vk().GetShaderBinaryDataEXT(handle(), shader.get(), &size, nullptr), "save a shader");
      const Pages bytes(size);
      check(vk().GetShaderBinaryDataEXT(handle(), shader.get(), &size, bytes.bytes().data()), "save a shader");
      return bytes.blob();
    });
    return {.shader = create_shader(VK_SHADER_CODE_TYPE_BINARY_EXT, binary)};
  }
  return {create_pipeline(spirv, layout())};
}

Owned<VkPipeline> Device::create_pipeline(Bytes spirv, VkPipelineLayout layout) {
  const auto module = create(vk().CreateShaderModule, vk().DestroyShaderModule,
                             {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                              .codeSize = spirv.size(),
                              .pCode = reinterpret_cast<const std::uint32_t*>(spirv.data())});
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .module = module.get(),
                                                   .pName = "main"},
                                         .layout = layout};
  VkPipeline pipeline = nullptr;
  check(vk().CreateComputePipelines(handle(), nullptr, 1, &info, nullptr, &pipeline), "create a pipeline");
  return own(pipeline, vk().DestroyPipeline);
}

}  // namespace tripod::gpu
