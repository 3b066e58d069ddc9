#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include "tripod/image.hpp"

// Values and deltas are in levels, of which 255 make white: a 16-bit step is 1/257, and a float's 1.0 is 255.
// Samples with no distance between them (unequal 32-bit ids; infinity or NaN against anything else) differ by 255.
namespace tripod {

struct Rect {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  bool operator==(const Rect&) const = default;
};

/// The pixels whose mean of red, green and blue is from `low` to `high`, inclusive.
struct Band {
  double low = 0;
  double high = 255;
};

/// A comparison passes when it keeps to all five limits. The default allows no change at all.
struct Tolerance {
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  double channel = 0;          ///< A pixel is an outlier if a channel, alpha included, changed by more than this.
  double share = 0;            ///< The fraction of compared pixels that may be outliers.
  double mean = unlimited;     ///< The limit of mean_delta.
  double cluster = unlimited;  ///< The outliers allowed in a 16x16 window: this catches a small missing object.
  double drift = unlimited;    ///< The limit of a channel's signed mean change in such a window, outliers apart: this
                               ///< catches a slight change to one surface.
};

struct TolerancePreset {
  std::string_view name;
  std::string_view description;
  Tolerance tolerance;
};

std::span<const TolerancePreset> tolerance_presets();

/// A preset, limits, or a preset and then limits: "cross-device", "channel=2,share=0.1%", "cross-device,mean=0.5".
Tolerance parse_tolerance(std::string_view text);

struct CompareOptions {
  Tolerance tolerance;
  std::optional<Rect> region;
  std::optional<ImageView> mask;  ///< Of the images' size. Where it is black or transparent, nothing is compared.
  std::optional<Band> band;       ///< A pixel is compared if it is in the band in either image.
  bool flip = false;
  double pixels_per_degree = 67;  ///< For FLIP: a 0.7 m wide 4K monitor seen from 0.7 m.
  bool keep_maps = false;         ///< Fills in Comparison::deltas and, with `flip`, Comparison::flip_errors.
  std::size_t max_regions = 32;
};

struct ChangedRegion {
  Rect box;
  std::uint64_t pixels = 0;
  double max_delta = 0;
};

struct Comparison {
  /// A sentence for each limit that was passed.
  std::vector<std::string> failures;
  /// If not, that is the one failure, and nothing below was measured.
  bool same_size = true;

  std::uint64_t compared_pixels = 0;
  std::uint64_t changed_pixels = 0;
  std::uint64_t outliers = 0;
  double max_delta = 0;    ///< Over every channel, alpha included.
  double mean_delta = 0;   ///< Over red, green and blue, as are the next two.
  double mean_change = 0;  ///< Signed: positive when the second image is brighter.
  double psnr = 0;         ///< In decibels; infinite when no colour changed.
  std::uint32_t worst_cluster = 0;
  double worst_drift = 0;
  std::optional<double> flip_mean;

  /// Groups of nearby outliers or, if there are none, of changed pixels. The greatest total change comes first.
  std::vector<ChangedRegion> regions;
  std::size_t region_count = 0;  ///< Before the list was cut to max_regions.

  /// One u8 channel: 0 where nothing changed or was compared, else the pixel's largest delta, rounded up.
  Image deltas;
  /// One f32 channel, from 0 to 1.
  Image flip_errors;

  bool passed() const { return failures.empty(); }
};

/// The images may differ in channel count and sample type. Colour under zero alpha does not count.
/// Throws Error if the options leave no pixel to compare.
Comparison compare_images(const ImageView& before, const ImageView& after, const CompareOptions& options = {});

/// Paints `map` (a Comparison's deltas or flip_errors) over a dim grey copy of `image`: blue, red, then yellow.
Image heat_map(const ImageView& image, const ImageView& map);

/// Loads both files at once.
std::pair<Image, Image> load_image_pair(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace tripod
