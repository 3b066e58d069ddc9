#include "gpu/spare_device.hpp"

#include <unistd.h>

#include "base/cache.hpp"
#include "gpu/commands.hpp"

namespace tripod::gpu {

void compile_on_spare_device(std::span<const Blob> spirv) {
  if (access(Cache::shared().folder().c_str(), W_OK) != 0) return;
  Hash key = hash_of("machine code was made");
  for (const Blob& code : spirv) key = key.then(code);
  Cache::shared().get(key, [&] {
    // The driver has written its cache by the time that its instance is gone.
    std::vector<std::string> passed_over;
    Device device(choose_adapter("software", {}, passed_over));
    std::vector<Pipeline> pipelines;
    Commands commands(device);
    for (const Blob& code : spirv) commands.dispatch(pipelines.emplace_back(device.create_pipeline(code)), 0, {0, 0});
    commands.flush();
    return Blob();
  });
}

}  // namespace tripod::gpu
