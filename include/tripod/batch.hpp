#pragma once

#include "tripod/session.hpp"

namespace tripod {

/// Numbers as an option takes them, with nothing lost: {"pose", option_text(matrix)}.
std::string option_text(std::span<const double> numbers);

/// One pass of every view, back to back in one block of memory. Copies share it.
struct ImageStack {
  std::string pass;
  ImageShape shape;  ///< Of one view.
  std::shared_ptr<std::byte> data;

  ImageView operator[](std::size_t view) const {
    return {shape, {data.get() + view * shape.byte_size(), shape.byte_size()}};
  }
};

struct Batch {
  DeviceInfo device;
  std::vector<ImageStack> passes;
  std::vector<CameraReport> cameras;
  std::vector<double> coverage;  ///< For each view, the share of the first pass's pixels that show geometry.
  std::vector<std::string> warnings;
  std::optional<Error> failure;  ///< No camera saw anything.
};

/// Renders the request once for each camera, which is a list of the options in the group "Camera". A view has the
/// pixels of a capture with those options as its last flags. The request may not name an output or a strip, or measure
/// anything. Of the observer, only `log` and `progress` are called. Throws Error if it cannot.
Batch capture_batch(Session& session, const Request& request, std::span<const Options> cameras,
                    const Observer& observer = {});

}  // namespace tripod
