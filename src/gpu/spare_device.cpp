#include "gpu/spare_device.hpp"

#include <unistd.h>

#include "base/cache.hpp"
#include "gpu/commands.hpp"

namespace tripod::gpu {

void compile_on_spare_device(Bytes spirv) {
  if (access(Cache::shared().folder().c_str(), W_OK) != 0) return;
  Cache::shared().get(hash_of("machine code was made").then(spirv), [&] {
    // The driver has written its cache by the time that its instance is gone.
    std::vector<std::string> passed_over;
    Device device(choose_adapter("software", {}, passed_over));
    const Pipeline pipeline = device.create_pipeline(spirv);
    Commands commands(device);
    commands.dispatch(pipeline, 0, {0, 0});
    commands.flush();
    return Blob();
  });
}

}  // namespace tripod::gpu
