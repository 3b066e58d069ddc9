#include "render/passes/targets.hpp"

#include <bit>
#include <glm/common.hpp>
#include <limits>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "graph/schedule.hpp"

namespace tripod::render {

std::size_t bytes_of(const glsl::Image& image) {
  constexpr std::array<std::size_t, 5> pixel_bytes{4, 8, 4, 8, 16};
  return pixel_bytes.at(image.format) * image.size.x * image.size.y;
}

void Targets::begin_frame(const graph::Frame& frame, const glm::ivec2& size, bool follows_history) {
  frame_ = &frame;
  size_ = size;
  carried_ = follows_history ? graph::carried_resources(frame) : std::set<std::string>();
  ++serial_;
}

void Targets::reset() {
  std::erase_if(resources_, [&](const auto& entry) { return entry.second.last_used < serial_; });
  for (auto& [name, resource] : resources_) resource.fresh = true;
}

graph::Target Targets::describe(std::string_view name) const {
  using graph::Format;
  if (name == graph::resource::color) return {.format = Format::rgba32f};
  if (name == graph::resource::depth)
    return {.format = Format::r32f, .clear = {std::numeric_limits<float>::infinity()}};
  if (name == graph::resource::normal) return {.format = Format::rgba32f};
  if (name == graph::resource::motion) return {.format = Format::rg32f};
  if (name == graph::resource::id) return {.format = Format::r32f};
  if (name == graph::resource::specular) return {};
  if (name == graph::resource::environment) return {.size = {256, 128}};
  const auto target = frame_->targets.find(std::string(name));
  if (target == frame_->targets.end()) fail("there is no target \"{}\"", name);
  return target->second;
}

Resource& Targets::use(std::string_view name, Use use) {
  const graph::Target target = describe(name);
  glm::dvec2 size(target.size[0], target.size[1]);
  if (size.x == 0) size = glm::max(glm::ceil(glm::dvec2(size_) * double{target.scale} - 1e-3), 1.0);
  if (size.x > limits::image_side || size.y > limits::image_side || size.x * size.y > limits::image_pixels) {
    fail("target \"{}\" would be {}x{}, which is past the limit of {} pixels", target.name, size.x, size.y,
         limits::image_pixels);
  }

  Resource& resource = resources_[std::string(name)];
  const auto format = static_cast<std::uint32_t>(target.format);
  if (resource.image.size != glm::ivec2(size) || resource.image.format != format) {
    resource = {.image = {.size = size, .format = format}};
    resource.buffer = commands_.device().create_buffer(bytes_of(resource.image), gpu::Memory::device);
    resource.image.address = resource.buffer.address;
  }
  const bool early_read = use == Use::read && carried_.contains(std::string(name)) && resource.last_used == serial_ - 1;
  if (resource.last_used != serial_ && !target.persistent && !early_read) resource.fresh = true;
  resource.last_used = serial_;
  resource.clear = std::bit_cast<glm::vec4>(target.clear);
  return resource;
}

glsl::Image Targets::overwrite(std::string_view name) {
  Resource& target = use(name, Use::write);
  target.fresh = false;
  return target.image;
}

void Targets::exchange(std::string_view name, gpu::Buffer& spare) {
  Resource& resource = use(name, Use::write);
  std::swap(resource.buffer, spare);
  resource.image.address = resource.buffer.address;
}

std::uint64_t Targets::allocated_bytes() const {
  std::uint64_t total = 0;
  for (const auto& [name, resource] : resources_) total += resource.last_used == serial_ ? bytes_of(resource.image) : 0;
  return total;
}

}  // namespace tripod::render
