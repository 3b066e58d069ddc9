#pragma once

#include "suite/golden/results.hpp"

namespace tripod::suite {

/// An 8-bit picture of any image. Ids get a colour each, and floats are scaled to suit the values of `reference`, so
/// that two pictures with one reference can be compared by eye.
Image picture_of(const Image& image, const Image& reference);

Exhibit exhibit_of(const Image& image, const Image& reference);

}  // namespace tripod::suite
