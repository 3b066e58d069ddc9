#include "render/splat/sorter.hpp"

#include "render/splat/sort.h"

namespace tripod::render {
namespace {

constexpr const char* scan_file = "splat/scan.comp";
constexpr const char* radix_file = "splat/radix.comp";

}  // namespace

KernelSource Sorter::kernel(const char* file, bool write) const {
  return {file, {{"CHUNK", chunk()}, {"WRITE", write}}};
}

std::vector<KernelSource> Sorter::kernels() const {
  return {kernel(scan_file, false), kernel(scan_file, true), kernel(radix_file, false), kernel(radix_file, true)};
}

template <class Parameters>
void Sorter::run(const char* file, bool write, const Parameters& parameters) {
  kernels_.run(kernel(file, write), parameters, std::size_t{chunks_of(parameters.count)} * chunk() / stretch());
  commands_.barrier();
}

void Sorter::scan(const gpu::Buffer& values, std::uint32_t count) {
  commands_.reserve(chunk_sums_, std::size_t{4} * chunks_of(count));
  const glsl::ScanParameters parameters{values.address, chunk_sums_.address, count};
  if (count > chunk()) run(scan_file, false, parameters);
  run(scan_file, true, parameters);
}

void Sorter::sort(gpu::Buffer& items, gpu::Buffer& spare, const Job& job) {
  commands_.reserve(places_, std::size_t{4} * glsl::radix * chunks_of(job.count));
  for (std::uint32_t bit = 0; bit < job.bits; bit += glsl::radix_bits) {
    const std::uint32_t count = bit == 0 ? job.count : job.kept;
    const glsl::RadixParameters parameters{.source = items.address,
                                           .target = spare.address,
                                           .places = places_.address,
                                           .count = count,
                                           .chunks = chunks_of(count),
                                           .shift = job.first_bit + bit};
    run(radix_file, false, parameters);
    scan(places_, glsl::radix * parameters.chunks);
    run(radix_file, true, parameters);
    std::swap(items, spare);
  }
}

}  // namespace tripod::render
