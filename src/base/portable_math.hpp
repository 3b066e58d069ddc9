#pragma once

// Elementary functions for anything that reaches a pixel. The C library's differ in their last bit between versions and
// processors; these use only operations that IEEE 754 rounds exactly (as it does std::sqrt, floor and fmod).
namespace tripod::portable {

double sin(double radians);
double cos(double radians);
double tan(double radians);
double atan2(double y, double x);
/// The argument is clamped to [-1, 1].
double acos(double x);
double exp2(double x);
double log2(double x);
double exp(double x);
/// For x >= 0.
double pow(double x, double y);

/// The sRGB transfer function and its inverse, on [0, 1].
double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

}  // namespace tripod::portable
