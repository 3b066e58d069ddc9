#pragma once

#include <vector>

namespace tripod {

/// Controls held steady for a while.
struct Leg {
  double seconds = 0;
  double forward = 0;     ///< -1 to 1 of walking speed, on the level whatever the pitch.
  double strafe = 0;      ///< -1 to 1 of walking speed; positive is to the right.
  double yaw_rate = 0;    ///< Degrees a second; positive turns left.
  double pitch_rate = 0;  ///< Degrees a second; positive looks up.

  bool operator==(const Leg&) const = default;
};

/// Whatever steers the camera. It is asked once a frame, and has no clock but the deltas that it is given.
class InputSource {
 public:
  virtual ~InputSource() = default;

  /// What the controls did over the next `delta` seconds, in order: one leg, or several if they changed part-way.
  /// Time that the legs leave over is spent standing still.
  virtual std::vector<Leg> sample(double delta) = 0;
};

}  // namespace tripod
