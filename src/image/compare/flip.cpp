// Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference Evaluator for Alternating
// Images", HPG 2020. Every filter there is a Gaussian, its derivative or a sum of two, so each is applied separably.
#include "image/compare/flip.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "image/compare/plane.hpp"
#include "image/levels.hpp"
#include "image/pixels.hpp"

namespace tripod::image {
namespace {

using Colour = std::array<float, 3>;
using Matrix = std::array<Colour, 3>;
using std::numbers::pi;

// Between linear sRGB and XYZ relative to the D65 white point, so that white is (1, 1, 1) in both.
constexpr Matrix rgb_to_xyz{
    {{0.4338954F, 0.3762424F, 0.1898622F}, {0.2126368F, 0.7151830F, 0.0721802F}, {0.0177524F, 0.1094656F, 0.8727819F}}};
constexpr Matrix xyz_to_rgb{{{3.0803420F, -1.5373990F, -0.5429430F},
                             {-0.9211784F, 1.8759300F, 0.0452484F},
                             {0.0528813F, -0.2040112F, 1.1511299F}}};

Colour operator*(const Matrix& m, const Colour& v) {
  const auto dot = [&](const Colour& row) { return row[0] * v[0] + row[1] * v[1] + row[2] * v[2]; };
  return {dot(m[0]), dot(m[1]), dot(m[2])};
}

/// Newton's method, from a guess that divides the exponent by three.
float cube_root(float x) {
  auto root = std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) / 3 + 0x2A510000);
  for (int step = 0; step < 3; ++step) root = (2 * root + x / (root * root)) * (1.0F / 3);
  return root;
}

/// For x from 0 to a few hundred and y from 0 to 1. Six digits are enough here, and portable::pow is slow.
double rough_pow(double x, double y) {
  if (x < 1e-30) return 0;
  const std::int64_t exponent = (std::bit_cast<std::int64_t>(x * std::numbers::sqrt2) >> 52) - 1023;
  const auto mantissa = std::bit_cast<double>(std::bit_cast<std::int64_t>(x) - (exponent << 52));
  const double s = (mantissa - 1) / (mantissa + 1);
  const double log_mantissa = 2 * s * (1 + s * s * (1.0 / 3 + s * s * (1.0 / 5 + s * s * (1.0 / 7))));
  const double power = y * (static_cast<double>(exponent) + log_mantissa * std::numbers::log2e);
  const auto biased = static_cast<std::int64_t>(power + 1023.5);
  const double t = (power - static_cast<double>(biased - 1023)) * std::numbers::ln2;
  const double exp_t = 1 + t * (1 + t * (0.5 + t * (1.0 / 6 + t * (1.0 / 24 + t * (1.0 / 120 + t * (1.0 / 720))))));
  return exp_t * std::bit_cast<double>(biased << 52);
}

/// L*a*b*, with chroma scaled by lightness to model the Hunt effect.
Colour hunt_lab(const Colour& rgb) {
  constexpr float knee = 6.0F / 29;
  Colour f = rgb_to_xyz * rgb;
  for (float& t : f) t = t > knee * knee * knee ? cube_root(t) : t / (3 * knee * knee) + 4.0F / 29;
  const float lightness = 116 * f[1] - 16;
  return {lightness, 5 * lightness * (f[0] - f[1]), 2 * lightness * (f[1] - f[2])};
}

double length(double x, double y) { return std::sqrt(x * x + y * y); }

/// The HyAB distance, compressed by the paper's exponent q_c.
double colour_distance(const Colour& first, const Colour& second) {
  const Colour a = hunt_lab(first);
  const Colour b = hunt_lab(second);
  return rough_pow(std::abs(a[0] - b[0]) + length(a[1] - b[1], a[2] - b[2]), 0.7);
}

/// Gives the first 40% of distances (p_c) 95% of the range (p_t): large differences all look alike.
double colour_error(const Colour& first, const Colour& second) {
  static const double greatest = colour_distance({0, 1, 0}, {0, 0, 1});
  const double distance = colour_distance(first, second) / greatest;
  return distance < 0.4 ? distance * (0.95 / 0.4) : 0.95 + (distance - 0.4) * (0.05 / 0.6);
}

template <class Function>
Kernel sample_kernel(double extent, Function function) {
  const int radius = static_cast<int>(std::ceil(extent));
  Kernel kernel;
  for (int x = -radius; x <= radius; ++x) kernel.push_back(static_cast<float>(function(x)));
  return kernel;
}

/// Scales the positive weights to sum to 1, and the negative ones to -1.
Kernel normalised(Kernel kernel) {
  double positive = 0;
  double negative = 0;
  for (const float weight : kernel) (weight > 0 ? positive : negative) += std::abs(weight);
  for (float& weight : kernel)
    weight = weight == 0 ? 0 : static_cast<float>(weight / (weight > 0 ? positive : negative));
  return kernel;
}

struct Filters {
  explicit Filters(double pixels_per_degree) {
    // Contrast sensitivity: terms of a sqrt(pi / b) exp(-pi^2 x^2 / b) with x in degrees, cut off at three standard
    // deviations of the widest.
    const auto term = [&](double b) {
      return sample_kernel(3 * std::sqrt(0.04 / (2 * pi * pi)) * pixels_per_degree, [&](double x) {
        return portable::exp(-pi * pi * x * x / (pixels_per_degree * pixels_per_degree * b));
      });
    };
    const auto volume = [&](double a, double b) {
      const Kernel kernel = term(b);
      const double sum = std::accumulate(kernel.begin(), kernel.end(), 0.0);
      return a * std::sqrt(pi / b) * sum * sum;
    };
    achromatic = normalised(term(0.0047));
    red_green = normalised(term(0.0053));
    blue_yellow = {normalised(term(0.04)), normalised(term(0.025))};
    second_term_share = static_cast<float>(volume(13.5, 0.025) / (volume(34.1, 0.04) + volume(13.5, 0.025)));

    // Feature detectors, for the eye's edge filter 0.082 degrees wide.
    const double sigma = 0.5 * 0.082 * pixels_per_degree;
    const auto gaussian = [&](double x) { return portable::exp(-x * x / (2 * sigma * sigma)); };
    smooth = normalised(sample_kernel(3 * sigma, gaussian));
    edge = normalised(sample_kernel(3 * sigma, [&](double x) { return -x * gaussian(x); }));
    point = normalised(sample_kernel(3 * sigma, [&](double x) { return (x * x / (sigma * sigma) - 1) * gaussian(x); }));
  }

  /// The contrast sensitivity filters are the wider.
  std::size_t radius() const { return achromatic.size() / 2; }

  Kernel achromatic, red_green;
  std::array<Kernel, 2> blue_yellow;
  float second_term_share;
  Kernel smooth, edge, point;
};

float linear_of(double level, SampleType type) {
  static const std::array<float, 256> table = [] {
    std::array<float, 256> values{};
    for (int code = 0; code < 256; ++code) values[code] = static_cast<float>(portable::srgb_to_linear(code / 255.0));
    return values;
  }();
  if (type == SampleType::u8) return table[static_cast<std::size_t>(level)];
  const double value = level > 0 ? std::min(level / 255, 1.0) : 0;
  return static_cast<float>(type == SampleType::u16 ? portable::srgb_to_linear(value) : value);
}

/// A tile and a margin around it, in an opponent space: Y, X - Y and Y - Z, which is YyCxCz up to scale.
/// Past the image's edges, the edge pixels repeat.
std::array<Plane, 3> opponent_planes(const ImageView& image, const Rect& tile, std::size_t margin) {
  const Plane blank(tile.width + 2 * margin, tile.height + 2 * margin);
  std::array planes{blank, blank, blank};
  const auto clamped = [&](std::size_t i, std::size_t size) {
    return std::min(std::max(i, margin) - margin, size - 1);
  };
  const std::size_t left = clamped(tile.x, image.shape.width);
  std::vector<Rgba<double>> row(clamped(tile.x + blank.width() - 1, image.shape.width) + 1 - left);
  const SampleType type = image.shape.type;
  for (std::size_t y = 0; y < blank.height(); ++y) {
    read_levels(image, left, clamped(tile.y + y, image.shape.height), row);
    for (std::size_t x = 0; x < blank.width(); ++x) {
      const auto [r, g, b, a] = row[clamped(tile.x + x, image.shape.width) - left];
      const float alpha = linear_of(a, SampleType::f32);
      const Colour xyz = rgb_to_xyz * Colour{linear_of(r, type), linear_of(g, type), linear_of(b, type)};
      planes[0].at(x, y) = alpha * xyz[1];
      planes[1].at(x, y) = alpha * (xyz[0] - xyz[1]);
      planes[2].at(x, y) = alpha * (xyz[1] - xyz[2]);
    }
  }
  return planes;
}

/// A tile as the eye sees it: blurred colour, and the strength of edges and points.
class Percept {
 public:
  Percept(const std::array<Plane, 3>& opponent, const Filters& filters) : share_(filters.second_term_share) {
    const auto filter = [&](std::size_t channel, const Kernel& across, const Kernel& down) {
      return opponent[channel].filtered(across, down, filters.radius());
    };
    luminance_ = filter(0, filters.achromatic, filters.achromatic);
    red_green_ = filter(1, filters.red_green, filters.red_green);
    for (std::size_t i = 0; i < 2; ++i) blue_yellow_[i] = filter(2, filters.blue_yellow[i], filters.blue_yellow[i]);
    edges_ = {filter(0, filters.edge, filters.smooth), filter(0, filters.smooth, filters.edge)};
    points_ = {filter(0, filters.point, filters.smooth), filter(0, filters.smooth, filters.point)};
  }

  Colour colour(std::size_t x, std::size_t y) const {
    const float luminance = luminance_.at(x, y);
    const float blue_yellow = (1 - share_) * blue_yellow_[0].at(x, y) + share_ * blue_yellow_[1].at(x, y);
    Colour rgb = xyz_to_rgb * Colour{luminance + red_green_.at(x, y), luminance, luminance - blue_yellow};
    for (float& channel : rgb) channel = std::clamp(channel, 0.0F, 1.0F);
    return rgb;
  }
  double edge(std::size_t x, std::size_t y) const { return length(edges_[0].at(x, y), edges_[1].at(x, y)); }
  double point(std::size_t x, std::size_t y) const { return length(points_[0].at(x, y), points_[1].at(x, y)); }

 private:
  float share_;
  Plane luminance_, red_green_;
  std::array<Plane, 2> blue_yellow_, edges_, points_;
};

float error_at(const Percept& a, const Percept& b, std::size_t x, std::size_t y) {
  const Colour first = a.colour(x, y);
  const Colour second = b.colour(x, y);
  if (first == second) return 0;
  const double feature = std::max(std::abs(a.edge(x, y) - b.edge(x, y)), std::abs(a.point(x, y) - b.point(x, y)));
  const double feature_error = std::sqrt(feature / std::numbers::sqrt2);
  return static_cast<float>(rough_pow(colour_error(first, second), 1 - feature_error));
}

}  // namespace

Image flip_errors(const ImageView& reference, const ImageView& test, double pixels_per_degree) {
  if (reference.shape.type == SampleType::u32 || test.shape.type == SampleType::u32) {
    fail("FLIP compares colours, not 32-bit integers");
  }
  if (!(pixels_per_degree >= 1 && pixels_per_degree <= 1000)) {
    fail("FLIP needs 1 to 1000 pixels per degree, not {}", pixels_per_degree);
  }
  const Filters filters(pixels_per_degree);
  const std::uint32_t width = reference.shape.width;
  const std::uint32_t height = reference.shape.height;
  Image errors = blank_image({width, height, 1, SampleType::f32});

  constexpr std::uint32_t side = 128;  // A tile's planes stay in the cache, and an unchanged tile is skipped.
  const std::uint32_t columns = (width + side - 1) / side;
  parallel_for(columns * ((height + side - 1) / side), [&](std::uint32_t index) {
    const std::uint32_t left = index % columns * side;
    const std::uint32_t top = index / columns * side;
    const Rect tile{left, top, std::min(side, width - left), std::min(side, height - top)};
    const std::array first = opponent_planes(reference, tile, filters.radius());
    const std::array second = opponent_planes(test, tile, filters.radius());
    if (first == second) return;
    const Percept a(first, filters);
    const Percept b(second, filters);
    for (std::size_t y = 0; y < tile.height; ++y) {
      float* row = &errors.samples<float>()[(top + y) * width + left];
      for (std::size_t x = 0; x < tile.width; ++x) row[x] = error_at(a, b, x, y);
    }
  });
  return errors;
}

}  // namespace tripod::image
