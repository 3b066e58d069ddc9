// Interpolation follows appendix C of the glTF 2.0 specification.
#include "scene/animation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/portable_math.hpp"
#include "scene/choose.hpp"

namespace tripod::scene {
namespace {

// Key times are floats and frame times doubles, so a frame that is meant to fall on a key misses it by a rounding.
constexpr double rounding = 0x1p-23;

double loop_time(double seconds, double duration) {
  if (seconds <= 0 || duration <= 0) return 0;
  const double within = std::fmod(seconds, duration);
  return within <= seconds * rounding ? duration : within;
}

// The weights of the two ends along the shorter arc.
std::pair<double, double> slerp_weights(const float* from, const float* to, double t) {
  const double cosine = std::inner_product(from, from + 4, to, 0.0);
  const double sign = cosine < 0 ? -1 : 1;
  if (std::abs(cosine) > 1 - 1e-6) return {1 - t, sign * t};
  const double angle = portable::acos(std::abs(cosine));
  const double sine = std::sqrt(1 - cosine * cosine);
  return {portable::sin((1 - t) * angle) / sine, sign * portable::sin(t * angle) / sine};
}

void sample(const Channel& channel, double time, std::span<double> value) {
  const std::vector<float>& times = *channel.times;
  const std::size_t width = value.size();
  const bool cubic = channel.interpolation == Interpolation::cubic;
  const auto value_of = [&](std::size_t key) { return channel.values->data() + (cubic ? key * 3 + 1 : key) * width; };

  const std::size_t next = std::ranges::upper_bound(times, time * (1 + rounding), std::less()) - times.begin();
  const float* from = value_of(next == 0 ? 0 : next - 1);
  const bool stepped = channel.interpolation == Interpolation::step || channel.target.kind == Target::Kind::visibility;
  if (next == 0 || next == times.size() || stepped) {
    std::copy_n(from, width, value.begin());
    return;
  }
  const float* to = value_of(next);
  const double span = double{times[next]} - times[next - 1];
  const double t = std::max((time - times[next - 1]) / span, 0.0);
  if (cubic) {
    const float* leaving = from + width;
    const float* arriving = to - width;
    const double blend = t * t * (3 - 2 * t);
    for (std::size_t i = 0; i < width; ++i) {
      value[i] = (1 - blend) * from[i] + blend * to[i] + span * t * (t - 1) * ((t - 1) * leaving[i] + t * arriving[i]);
    }
    return;
  }
  const auto [a, b] = channel.target.kind == Target::Kind::rotation ? slerp_weights(from, to, t) : std::pair(1 - t, t);
  for (std::size_t i = 0; i < width; ++i) value[i] = a * from[i] + b * to[i];
}

}  // namespace

std::vector<int> choose_animations(const Scene& scene, std::string_view choice) {
  if (choice == "none" || (choice.empty() && scene.animations.empty())) return {};
  if (choice.empty()) return {0};
  if (choice == "all") {
    std::vector<int> all(scene.animations.size());
    std::ranges::iota(all, 0);
    return all;
  }
  std::vector<std::string> names;
  names.reserve(scene.animations.size());
  for (const auto& animation : scene.animations) names.push_back(animation->name);
  return {choose("animation", names, choice)};
}

void animate(Scene& scene, std::span<const int> chosen, double seconds) {
  std::vector<double> value;
  for (const int index : chosen) {
    const Animation& animation = *scene.animations[index];
    const double time = loop_time(seconds, animation.duration);
    for (const Channel& channel : animation.channels) {
      value.resize(channel.target.width);
      sample(channel, time, value);
      channel.target.set(scene, value);
    }
  }
}

}  // namespace tripod::scene
