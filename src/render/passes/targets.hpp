#pragma once

#include <set>

#include "gpu/commands.hpp"
#include "graph/pass.hpp"
#include "render/kernel/shared.h"

namespace tripod::render {

std::size_t bytes_of(const glsl::Image& image);

/// A target or scene buffer on the device.
struct Resource {
  gpu::Buffer buffer;
  glsl::Image image{};
  glm::vec4 clear{0};
  bool fresh = true;  ///< Its memory is undefined, and stands for the clear value.
  std::uint64_t last_used = 0;
};

/// The images that passes name. Each is allocated when a pass first uses it.
class Targets {
 public:
  explicit Targets(gpu::Commands& commands) : commands_(commands) {}

  /// `frame` must outlive the calls that follow. With `follows_history`, an early read sees the last frame's contents.
  void begin_frame(const graph::Frame& frame, const glm::ivec2& size, bool follows_history);
  /// Forgets all contents, persistent ones too.
  void reset();

  enum class Use { read, write };
  Resource& use(std::string_view name, Use use);
  /// For a pass that writes every pixel, so that the target need not be cleared.
  glsl::Image overwrite(std::string_view name);

  /// Gives a resource the memory of `spare`, which is large enough, and `spare` what the resource had.
  void exchange(std::string_view name, gpu::Buffer& spare);

  std::uint64_t allocated_bytes() const;

 private:
  graph::Target describe(std::string_view name) const;

  gpu::Commands& commands_;
  const graph::Frame* frame_ = nullptr;
  glm::ivec2 size_{};
  std::set<std::string> carried_;  ///< What this frame may read as the last one left it.
  std::uint64_t serial_ = 1;
  std::map<std::string, Resource, std::less<>> resources_;
};

}  // namespace tripod::render
