#pragma once

#include <cstdint>
#include <glm/vec2.hpp>

namespace tripod::bake {

/// The finaliser of SplitMix64 (Steele et al. 2014).
inline std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// In [0, 1), from the highest bits.
inline float fraction_of(std::uint64_t bits) { return static_cast<float>(static_cast<int>(bits >> 40)) * 0x1p-24F; }

/// A stream that depends on its seed alone, so that a texel is the same on whichever thread it is traced.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }
  float fraction() { return fraction_of(bits()); }
  glm::vec2 pair() {
    const std::uint64_t both = bits();
    return {fraction_of(both), fraction_of(both << 24)};
  }

 private:
  std::uint64_t state_;
};

/// The first two dimensions of Sobol's sequence: every aligned run of 2^k points covers the unit square evenly, and
/// still does once its digits are flipped by `shift`.
inline glm::vec2 even_point(std::uint32_t index, std::uint64_t shift) {
  std::uint64_t x = shift, y = shift << 32;
  for (std::uint64_t digit = 1ULL << 63, row = digit; index != 0; index >>= 1, digit >>= 1, row ^= row >> 1) {
    x ^= (index & 1) * digit;
    y ^= (index & 1) * row;
  }
  return {fraction_of(x), fraction_of(y)};
}

}  // namespace tripod::bake
