#include "scene/lighting/brdf_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/cache.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"

// The normal is +Z and the view lies in the XZ plane. Both lobes are symmetric about that plane, so azimuths cover half
// a turn.
namespace tripod::scene {
namespace {

// The cache key: raise it with any change to the table.
constexpr std::string_view revision = "brdf table 1";

constexpr int polar_steps = 48;
constexpr int azimuth_steps = 16;

// The midpoint rule on [0, 1] with its points crowded towards 1, where both integrands change fastest.
struct Node {
  double at, weight;
};

Node polar_node(int step) {
  const double t = (step + 0.5) / polar_steps;
  return {.at = 1 - t * t, .weight = 2 * t / (polar_steps * azimuth_steps)};
}

using Cosines = std::array<double, azimuth_steps>;

Cosines azimuth_cosines() {
  Cosines cosines{};
  for (int i = 0; i < azimuth_steps; ++i) cosines[i] = portable::cos((i + 0.5) * std::numbers::pi / azimuth_steps);
  return cosines;
}

double sine_from(double cosine) { return std::sqrt(std::max(0.0, 1 - cosine * cosine)); }

// Integrates over the visible normals, as a spherical cap (Dupuy and Benyoub 2023), where the weight is G2 / G1.
std::array<double, 2> split_sum(double alpha, double n_v, const Cosines& azimuths) {
  const auto stretched_length = [alpha](double cosine) {
    return std::sqrt(alpha * alpha * (1 - cosine * cosine) + cosine * cosine);
  };
  const double view_x = sine_from(n_v), view_length = stretched_length(n_v);
  const double stretched_x = alpha * view_x / view_length, stretched_z = n_v / view_length;
  std::array<double, 2> sum{};
  for (int step = 0; step < polar_steps; ++step) {
    const Node node = polar_node(step);
    const double z = (1 - node.at) * (1 + stretched_z), radius = sine_from(z - stretched_z);
    for (const double cosine : azimuths) {
      const double x = alpha * (radius * cosine + stretched_x), y = alpha * radius * sine_from(cosine);
      const double inverse_length = 1 / std::sqrt(x * x + y * y + z * z);
      const double v_h = (x * view_x + z * n_v) * inverse_length, n_l = 2 * v_h * z * inverse_length - n_v;
      if (n_l <= 0) continue;
      const double weight = node.weight * n_l * (n_v + view_length) / (n_l * view_length + n_v * stretched_length(n_l));
      const double m = 1 - v_h, fresnel = m * m * m * m * m;
      sum[0] += weight * (1 - fresnel);
      sum[1] += weight * fresnel;
    }
  }
  return sum;
}

// The Charlie sheen lobe of one roughness (Estevez and Kulla 2017).
class Sheen {
 public:
  explicit Sheen(double alpha) : alpha_(alpha) {
    for (std::size_t i = 0; i < lambdas_.size(); ++i) {
      const double root = std::min(1.0, (i + 0.5) / lambdas_.size());
      lambdas_[i] = lambda(root * root);
    }
    // These are spread as D(h) (n.h).
    for (int i = 0; i < polar_steps; ++i) sines_[i] = portable::pow(polar_node(i).at, alpha / (2 * alpha + 1));
  }

  double albedo(double n_v, const Cosines& azimuths) const {
    const double view_x = sine_from(n_v), masking = 1 + lambda(n_v);
    double sum = 0;
    for (int step = 0; step < polar_steps; ++step) {
      const double n_h = sine_from(sines_[step]), weight = polar_node(step).weight / (n_v * n_h);
      for (const double cosine : azimuths) {
        const double v_h = sines_[step] * cosine * view_x + n_h * n_v, n_l = 2 * v_h * n_h - n_v;
        if (n_l <= 0) continue;
        const auto nearest = std::min(static_cast<std::size_t>(std::sqrt(n_l) * lambdas_.size()), lambdas_.size() - 1);
        sum += weight * v_h / (masking + lambdas_[nearest]);
      }
    }
    return sum;
  }

 private:
  // The paper's fit of the shadowing term.
  double lambda(double cosine) const {
    const auto mix = [t = (1 - alpha_) * (1 - alpha_)](double rough, double smooth) {
      return rough + (smooth - rough) * t;
    };
    const auto fit = [&](double x) {
      return mix(21.5473, 25.3245) / (1 + mix(3.82987, 3.32435) * portable::pow(x, mix(0.19823, 0.16801))) +
             mix(-1.97760, -1.27393) * x + mix(-4.32054, -4.85967);
    };
    return portable::exp(cosine < 0.5 ? fit(cosine) : 2 * fit(0.5) - fit(1 - cosine));
  }

  double alpha_;
  std::array<double, 128> lambdas_{};  // By the square root of the cosine.
  std::array<double, polar_steps> sines_{};
};

std::uint32_t unorm16(double value) { return std::lround(std::clamp(value, 0.0, 1.0) * 65535); }

Blob build() {
  const auto squared_step = [](std::size_t i) { return i * i / ((brdf_table_side - 1.0) * (brdf_table_side - 1.0)); };
  const Cosines azimuths = azimuth_cosines();
  std::vector<std::array<std::uint32_t, 2>> entries(std::size_t{brdf_table_side} * brdf_table_side);
  parallel_for(brdf_table_side, [&](std::size_t row) {
    const double alpha = std::max(squared_step(row), 1e-6);
    const Sheen sheen(alpha);
    for (std::size_t column = 0; column < brdf_table_side; ++column) {
      const double n_v = std::max(squared_step(column), 1e-4);
      const auto [a, b] = split_sum(alpha, n_v, azimuths);
      entries[row * brdf_table_side + column] = {unorm16(a) | unorm16(b) << 16, unorm16(sheen.albedo(n_v, azimuths))};
    }
  });
  return Blob(std::move(entries));
}

}  // namespace

Blob brdf_table() { return Cache::shared().get(hash_of(revision), build); }

}  // namespace tripod::scene
