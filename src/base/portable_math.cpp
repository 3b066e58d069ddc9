#include "base/portable_math.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace tripod::portable {
namespace {

using std::numbers::ln2;
using std::numbers::pi;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

// sin(radians + quarters * pi / 2), by Taylor series about the nearest quarter turn.
double shifted_sin(double radians, int quarters) {
  if (!std::isfinite(radians)) return nan;
  int nearest = 0;
  const double x = std::remquo(radians, pi / 2, &nearest);
  const int quadrant = (nearest + quarters) & 3;
  const bool cosine = (quadrant & 1) != 0;
  double sum = 1;
  for (int n = cosine ? 18 : 19; n > 1; n -= 2) sum = 1 - sum * (x * x / (n * (n - 1)));
  return (quadrant < 2 ? 1 : -1) * (cosine ? sum : x * sum);
}

// x + s x^3 / 3 + x^5 / 5 + s x^7 / 7 ...: atan for s = -1, atanh for s = 1. For |x| < 0.2.
double odd_series(double x, double s) {
  double sum = 0;
  for (int n = 23; n > 0; n -= 2) sum = 1.0 / n + s * x * x * sum;
  return x * sum;
}

}  // namespace

double sin(double radians) { return shifted_sin(radians, 0); }
double cos(double radians) { return shifted_sin(radians, 1); }
double tan(double radians) { return sin(radians) / cos(radians); }

double atan2(double y, double x) {
  const double small = std::min(std::abs(x), std::abs(y)), large = std::max(std::abs(x), std::abs(y));
  double tangent = large > 0 ? small / large : 0;
  for (int halving = 0; halving < 2; ++halving) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double angle = 4 * odd_series(tangent, -1);
  if (std::abs(y) > std::abs(x)) angle = pi / 2 - angle;
  return std::copysign(std::signbit(x) ? pi - angle : angle, y);
}

double acos(double x) {
  x = std::clamp(x, -1.0, 1.0);
  return atan2(std::sqrt((1 - x) * (1 + x)), x);
}

double exp2(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -2000.0, 2000.0);
  const double whole = std::round(x), rest = (x - whole) * ln2;
  double sum = 1;
  for (int n = 14; n > 0; --n) sum = 1 + sum * (rest / n);
  return std::ldexp(sum, static_cast<int>(whole));
}

double log2(double x) {
  if (x <= 0) return x == 0 ? -std::numeric_limits<double>::infinity() : nan;
  if (!std::isfinite(x)) return x;
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  return exponent + 2 / ln2 * odd_series((mantissa - 1) / (mantissa + 1), 1);
}

double exp(double x) { return exp2(x / ln2); }
double pow(double x, double y) { return y == 0 ? 1 : exp2(y * log2(x)); }

double srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}
double linear_to_srgb(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace tripod::portable
