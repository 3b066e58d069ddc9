#pragma once

#include "scene/lighting/panorama.hpp"

namespace tripod::scene {

/// The default lighting: a colourless photo studio, in which a white matte surface that faces +Z shows about 0.95.
Panorama studio();

}  // namespace tripod::scene
