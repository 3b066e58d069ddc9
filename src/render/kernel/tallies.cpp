#include "render/kernel/tallies.hpp"

namespace tripod::render {

std::uint64_t Tallies::counters(std::vector<std::string> names) {
  const std::size_t size = sizeof(std::uint64_t) * names.size();
  return add(size, [names = std::move(names)](Bytes bytes, Measures& measures) {
    const auto* word = reinterpret_cast<const std::uint64_t*>(bytes.data());
    for (const std::string& name : names) measures.counters[name] += *word++;
  });
}

std::uint64_t Tallies::add(std::size_t size, Take take) {
  const std::size_t room = (size / 64 + 1) * 64;
  if (used_ + room > pool_.size) {
    pool_ = commands_.create_zeroed(2 * (pool_.size + room) + 4096);
    used_ = 0;
  }
  tallies_.push_back({pool_, used_, size, std::move(take)});
  return pool_.address + std::exchange(used_, used_ + room);
}

void Tallies::watch(std::string name, const gpu::Buffer& word) {
  tallies_.push_back({word, 0, sizeof(std::uint32_t), [name = std::move(name)](Bytes bytes, Measures& measures) {
                        measures.counters[name] += *reinterpret_cast<const std::uint32_t*>(bytes.data());
                      }});
}

void Tallies::begin_frame() {
  tallies_.clear();
  if (used_ == 0) return;
  commands_.fill(pool_, 0, std::exchange(used_, 0));
  commands_.barrier();
}

std::shared_ptr<const Measures> Tallies::end_frame() {
  const auto measures = std::make_shared<Measures>();
  commands_.barrier();
  for (Tally& tally : std::exchange(tallies_, {})) {
    commands_.read(tally.pool, tally.offset, tally.size,
                   [measures, take = std::move(tally.take)](Bytes bytes) { take(bytes, *measures); });
  }
  commands_.when_done([measures, &commands = commands_] {
    measures->timings = commands.take_timings();
    measures->complete = true;
  });
  return measures;
}

}  // namespace tripod::render
