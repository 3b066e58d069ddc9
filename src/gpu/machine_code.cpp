#include "gpu/machine_code.hpp"

#include <unistd.h>

#include <atomic>
#include <future>

#include "base/cache.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"

namespace tripod::gpu {
namespace {

/// More would each cost their start, and find only small kernels left.
constexpr std::size_t most_devices = 3;

void share_with_spare_devices(Commands& commands, std::span<const Program* const> programs) {
  std::atomic<std::size_t> next = 0;
  // A driver has written its cache by the time that its instance is gone.
  const auto help = [&] {
    std::vector<std::string> passed_over;
    const Needs needs{.validate = commands.device().adapter().instance->validates()};
    Device device(choose_adapter("software", needs, passed_over));
    std::vector<Pipeline> pipelines;
    Commands own(device);
    for (std::size_t i = next++; i < programs.size(); i = next++) {
      own.dispatch(pipelines.emplace_back(device.create_pipeline(programs[i]->spirv)), 0, {0, 0});
      own.flush();
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min({worker_count(), programs.size(), most_devices}))
    helpers.push_back(std::async(std::launch::async, help));
  for (std::size_t i = next++; i < programs.size(); i = next++) {
    commands.dispatch(programs[i]->pipeline, 0, {0, 0});
    commands.flush();
  }
  for (std::future<void>& helper : helpers) {
    try {
      helper.get();
    } catch (const Error& error) {
      // What a spare device had no memory for, the first one makes after all.
      if (error.code() != ErrorCode::device) throw;
    }
  }
}

}  // namespace

void make_machine_code(Commands& commands, std::span<const Program* const> programs) {
  if (commands.device().adapter().software && access(Cache::shared().folder().c_str(), W_OK) == 0) {
    Hash key = hash_of("machine code was made");
    for (const Program* program : programs) key = key.then(program->spirv);
    Cache::shared().get(key, [&] {
      share_with_spare_devices(commands, programs);
      return Blob();
    });
  }
  for (const Program* program : programs) commands.dispatch(program->pipeline, 0, {0, 0});
  commands.flush();
}

}  // namespace tripod::gpu
