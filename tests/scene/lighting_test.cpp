#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "scene/lighting/brdf_table.hpp"
#include "scene/lighting/environment.hpp"
#include "scene/lighting/panorama.hpp"
#include "scene/lighting/studio.hpp"
#include "support.hpp"

namespace tripod::scene {
namespace {

using std::numbers::pi;
using Vector = std::array<double, 3>;

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector direction(double u, double v) {
  const double longitude = (u - 0.5) * 2 * pi;
  return {std::sin(v * pi) * std::cos(longitude), std::cos(v * pi), std::sin(v * pi) * std::sin(longitude)};
}

// Spread evenly over the sphere.
std::vector<Vector> directions(int count) {
  std::vector<Vector> all(count);
  for (int i = 0; i < count; ++i) all[i] = direction(i * std::numbers::phi, std::acos(1 - (2 * i + 1.0) / count) / pi);
  return all;
}

Panorama paint(std::uint32_t width, const std::function<Vector(const Vector&)>& radiance) {
  Panorama picture(width);
  for (std::size_t y = 0; y < picture.height(); ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      std::ranges::copy(radiance(direction((x + 0.5) / width, (y + 0.5) / picture.height())), picture.row(y) + 3 * x);
    }
  }
  return picture;
}

// Reads a map as a shader does.
double sample(const Environment& environment, int index, const Vector& d, int channel = 0) {
  const auto [offset, side] = environment_map(environment.size, index);
  const double norm = std::abs(d[0]) + std::abs(d[1]) + std::abs(d[2]);
  const double px = d[1] < 0 ? std::copysign(1 - std::abs(d[2]) / norm, d[0]) : d[0] / norm;
  const double py = d[1] < 0 ? std::copysign(1 - std::abs(d[0]) / norm, d[2]) : d[2] / norm;
  const double x = (px * 0.5 + 0.5) * side + 0.5, y = (py * 0.5 + 0.5) * side + 0.5;
  const auto texel = [&](int right, int down) {
    const auto* texels = reinterpret_cast<const std::uint32_t*>(environment.texels.data());
    const std::uint32_t bits = texels[offset + (static_cast<int>(y) + down) * (side + 2) + static_cast<int>(x) + right];
    return std::ldexp((bits >> (9 * channel)) & 511, static_cast<int>(bits >> 27) - 24);
  };
  const double across = x - std::floor(x), down = y - std::floor(y);
  return environment.scale *
         std::lerp(std::lerp(texel(0, 0), texel(1, 0), across), std::lerp(texel(0, 1), texel(1, 1), across), down);
}

void expect_uniform(const Environment& environment, const Vector& colour, double tolerance) {
  for (int map = 0; map < environment_map_count; ++map) {
    for (const Vector& d : directions(200)) {
      for (int c = 0; c < 3; ++c) ASSERT_NEAR(sample(environment, map, d, c), colour[c], tolerance) << "map " << map;
    }
  }
}

// The lobe that a map stands for, with an integral of 1 over the sphere.
std::function<double(double)> lobe_of(int map) {
  const auto shape = [map, alpha = std::pow(std::min(map, 7) / 7.0, 3)](double cosine) {
    if (cosine <= 0) return 0.0;
    if (map == sheen_map) return cosine * std::pow((1 - cosine) / 2, 2);
    return cosine / std::pow(1 + (alpha * alpha - 1) * (1 + cosine) / 2, 2);
  };
  constexpr int steps = 20000;
  double total = 0;
  for (int i = 0; i < steps; ++i) {
    const double angle = (i + 0.5) * pi / 2 / steps;
    total += shape(std::cos(angle)) * std::sin(angle) * pi * pi / steps;
  }
  return [=](double cosine) { return shape(cosine) / total; };
}

TEST(Environment, UniformLightIsTheSameInEveryMap) {
  const Environment environment = make_environment(paint(100, [](const Vector&) { return Vector{1, 0.5, 0.25}; }));
  EXPECT_EQ(environment.size, 256);
  EXPECT_EQ(environment.scale, 1);
  const EnvironmentMap last = environment_map(environment.size, sheen_map);
  EXPECT_EQ(environment.texels.size(), 4 * (last.offset + (last.side + 2) * (last.side + 2)));
  expect_uniform(environment, {1, 0.5, 0.25}, 1e-9);
}

TEST(Environment, DirectionsKeepTheirPlaceAcrossEverySeam) {
  const Environment environment =
      make_environment(paint(256, [](const Vector& d) { return Vector{1 + d[0], 1 + d[1], 1 + d[2]}; }));
  for (const Vector& d : directions(1000)) {
    for (int c = 0; c < 3; ++c) {
      ASSERT_NEAR(sample(environment, 0, d, c), 1 + d[c], 0.01);
      const auto irradiance = [&](const Vector& at) { return sample(environment, irradiance_map, at, c); };
      ASSERT_NEAR(irradiance(d), 1 + d[c] * 2 / 3, 0.03);
      ASSERT_NEAR(irradiance({1e-9, d[1], d[2]}), irradiance({-1e-9, d[1], d[2]}), 1e-4);
      ASSERT_NEAR(irradiance({d[0], d[1], 1e-9}), irradiance({d[0], d[1], -1e-9}), 1e-4);
    }
  }
}

TEST(Environment, ASunKeepsItsEnergyAndTakesTheShapeOfEachLobe) {
  for (const std::size_t row : {20, 111, 170}) {
    Panorama sky(512);
    sky.row(row)[3 * 77] = 1e6;
    const Vector sun = direction(77.5 / 512, (row + 0.5) / 256);
    const double power = 1e6 * std::sin((row + 0.5) * pi / 256) * std::pow(pi / 256, 2);
    const Environment environment = make_environment(sky);
    EXPECT_GT(environment.scale, 1);
    for (int map = 2; map < environment_map_count; ++map) {
      const auto lobe = lobe_of(map);
      const std::vector<Vector> all = directions(map == 2 ? 40000 : 4000);
      double energy = 0, misplaced = 0;
      for (const Vector& d : all) {
        const double share = sample(environment, map, d) / power;
        energy += share * 4 * pi / all.size();
        misplaced += std::abs(share - lobe(dot(d, sun))) * 2 * pi / all.size();
      }
      EXPECT_NEAR(energy, 1, 0.04) << "row " << row << ", map " << map;
      EXPECT_LT(misplaced, map < 4 ? 0.08 : 0.04) << "row " << row << ", map " << map;
    }
  }
}

TEST(Environment, UnsoundSamplesCountAsBlack) {
  Panorama clean = paint(64, [](const Vector&) { return Vector{1, 1, 1}; }), unsound = clean;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  std::size_t at = 0;
  for (const float value : {infinity, -infinity, std::numeric_limits<float>::quiet_NaN(), -5.0F}) {
    at += 1001;
    clean.samples()[at] = 0;
    unsound.samples()[at] = value;
  }
  EXPECT_EQ(hash_of(make_environment(unsound).texels), hash_of(make_environment(clean).texels));
}

// A deliberate change to these also needs a new revision in the cache keys.
TEST(Environment, TheBitsAreTheSameOnEveryMachineAndThreadCount) {
  for (const std::size_t workers : {0, 1}) {
    const auto limit = limit_workers(workers);
    EXPECT_EQ(hash_of(make_environment(studio()).texels).hex(), "55e3683d52ed50e7dcf0ac65783b7bcd");
  }
  EXPECT_EQ(hash_of(brdf_table()).hex(), "847874b19d1628615050632371b380ea");
}

TEST(Environment, AnEightBitFileIsTakenAsSrgb) {
  const test::TempDir folder;
  const std::array grey{std::byte{188}};
  save_image(folder / "grey.png", ImageView{{.width = 1, .height = 1, .channels = 1}, grey});
  expect_uniform(load_environment((folder / "grey.png").string()), {0.5029, 0.5029, 0.5029}, 0.002);
}

TEST(Environment, AFileThatIsNoPictureIsNamed) {
  const test::TempDir folder;
  write_file(folder / "sky.hdr", bytes_of("clouds"));
  EXPECT_THAT(test::error_from([&] { load_environment((folder / "sky.hdr").string()); }),
              testing::HasSubstr("sky.hdr"));
}

TEST(Studio, IsColourlessExposedForWhiteAndDarkOnNoSide) {
  const Environment environment = load_environment("studio");
  for (const Vector& facing : {Vector{0, 0, 1}, Vector{0.47, 0.34, 0.81}}) {
    EXPECT_NEAR(sample(environment, irradiance_map, facing), 0.92, 0.12);
  }
  for (const Vector& d : directions(200)) {
    EXPECT_GT(sample(environment, irradiance_map, d), 0.25);
    EXPECT_EQ(sample(environment, 0, d, 0), sample(environment, 0, d, 2));
  }
}

Vector table_entry(int row, int column) {
  static const Blob table = brdf_table();
  const auto* entry = reinterpret_cast<const std::uint16_t*>(table.data()) + 4 * (row * brdf_table_side + column);
  return {entry[0] / 65535.0, entry[1] / 65535.0, entry[2] / 65535.0};
}

TEST(BrdfTable, AMirrorReflectsSchlicksFresnel) {
  for (int column = 0; column < 32; ++column) {
    const double fresnel = std::pow(1 - std::pow(column / 31.0, 2), 5);
    EXPECT_NEAR(table_entry(0, column)[0], 1 - fresnel, 1e-3);
    EXPECT_NEAR(table_entry(0, column)[1], fresnel, 1e-3);
  }
}

double sheen_lambda(double cosine, double alpha) {
  const double t = std::pow(1 - alpha, 2);
  const auto l = [t](double x) {
    const double power = std::pow(x, std::lerp(0.19823, 0.16801, t));
    return std::lerp(21.5473, 25.3245, t) / (1 + std::lerp(3.82987, 3.32435, t) * power) +
           std::lerp(-1.97760, -1.27393, t) * x + std::lerp(-4.32054, -4.85967, t);
  };
  return std::exp(cosine < 0.5 ? l(cosine) : 2 * l(0.5) - l(1 - cosine));
}

TEST(BrdfTable, MatchesTheLobesSummedOverTheHemisphere) {
  const std::vector<Vector> lights = directions(40000);
  for (const auto [row, column] : {std::array{14, 31}, {14, 18}, {22, 10}, {22, 25}, {31, 31}, {31, 6}}) {
    const double alpha = std::pow(row / 31.0, 2), a2 = alpha * alpha, n_v = std::pow(column / 31.0, 2);
    const Vector view{std::sqrt(1 - n_v * n_v), n_v, 0};
    Vector sum{};
    for (const Vector& light : std::span(lights).first(lights.size() / 2)) {
      const double n_l = light[1], v_h = std::sqrt((1 + dot(light, view)) / 2), n_h = (n_l + n_v) / (2 * v_h);
      const double weight = n_l * 4 * pi / lights.size(), fresnel = std::pow(1 - v_h, 5);
      const double ggx = a2 / (pi * std::pow(n_h * n_h * (a2 - 1) + 1, 2)) * 0.5 /
                         (n_l * std::sqrt(n_v * n_v * (1 - a2) + a2) + n_v * std::sqrt(n_l * n_l * (1 - a2) + a2));
      const double charlie = (2 + 1 / alpha) * std::pow(std::max(0.0, 1 - n_h * n_h), 0.5 / alpha) / (2 * pi);
      sum[0] += weight * ggx * (1 - fresnel);
      sum[1] += weight * ggx * fresnel;
      sum[2] += weight * charlie / ((1 + sheen_lambda(n_v, alpha) + sheen_lambda(n_l, alpha)) * 4 * n_v * n_l);
    }
    for (int c = 0; c < 3; ++c) {
      EXPECT_NEAR(table_entry(row, column)[c], std::min(sum[c], 1.0), 0.01) << row << "," << column << "," << c;
    }
  }
}

}  // namespace
}  // namespace tripod::scene
