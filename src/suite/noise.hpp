#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tripod/compare.hpp"
#include "tripod/session.hpp"

// How much one request's picture varies from process to process.
namespace tripod::suite {

struct NoiseOptions {
  std::filesystem::path program;  ///< The `tripod` command.
  std::uint32_t runs = 0;
  std::optional<Rect> region;
  std::optional<Band> band;  ///< Counted within the region, if there is one.
};

/// One measurement of each run.
struct Spread {
  std::string name;
  std::vector<double> values;

  double least() const;
  double most() const;
};

struct Noise {
  Report first;  ///< The device, frames and warnings of the first run.
  std::vector<std::string> hashes;
  std::size_t distinct = 0;
  std::uint64_t closest_pair = 0;  ///< In changed pixels.
  std::uint64_t furthest_pair = 0;
  std::vector<Spread> spreads;
};

/// Captures the request in one new process after another. Pictures that differ are `first.failure`.
Noise measure_noise(const Request& request, const NoiseOptions& options, const Observer& observer);

nlohmann::ordered_json json_of(const Noise& noise);

}  // namespace tripod::suite
