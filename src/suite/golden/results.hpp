#pragma once

#include "suite/diff.hpp"

namespace tripod::suite {

/// The part of an image's changed pixels that shows one node or material, or that has one cause.
struct Share {
  std::optional<std::uint32_t> index;  ///< None for the background, and for a cause.
  std::string name;
  std::uint64_t pixels = 0;
  double share = 0;
  bool vanished = false;  ///< A former node that is nowhere in view now.
};

/// What lies under the changed pixels. Each list has its largest share first.
struct Attribution {
  std::vector<Share> nodes;
  std::vector<Share> materials;
  std::vector<Share> former_nodes;  ///< From the id golden: what has given way to something else.
  std::vector<Share> causes;        ///< Geometry, material or lighting, as far as the case's other goldens tell.
};

/// An image as a browser can show it.
struct Exhibit {
  ImageShape shape;
  std::vector<std::byte> png;
  std::vector<std::byte> samples_png;  ///< If `png` does not give the exact samples: their bytes, as grey levels.
};

/// One pass of one frame, against its golden.
struct ImageResult {
  enum class Status { matched, changed, missing, unreadable, created, updated };

  std::string pass;
  std::uint32_t frame = 0;
  std::string hash;
  std::filesystem::path golden;
  Status status = Status::matched;
  std::string problem;            ///< Of a missing or unreadable golden.
  std::optional<ImageDiff> diff;  ///< Without its maps.
  std::optional<Attribution> attribution;
  std::filesystem::path actual;  ///< This and the next are set if they were written.
  std::filesystem::path heat_map;
  std::map<std::string, Exhibit> exhibits;  ///< "golden", "actual" and "heat".

  bool failed() const { return status == Status::changed || status == Status::missing || status == Status::unreadable; }
};

struct CaseResult {
  enum class Status { error, failed, updated, passed };

  std::string name;
  std::optional<Error> error;         ///< Why it could not be run to its end.
  std::vector<std::string> failures;  ///< Of its assertions.
  std::vector<ImageResult> images;
  std::map<std::string, std::optional<std::uint64_t>> counters;
  std::vector<std::string> warnings;
  double seconds = 0;
  std::string command;          ///< For a shell: runs this case alone.
  std::string capture_command;  ///< Renders its passes to files.

  Status status() const;
  bool passed() const { return status() == Status::passed || status() == Status::updated; }
};

struct SuiteResult {
  std::filesystem::path file;
  DeviceInfo device;
  std::vector<CaseResult> cases;  ///< In the suite's order.
  std::vector<std::filesystem::path> orphans;
  std::vector<std::string> warnings;
  double seconds = 0;

  std::size_t count(CaseResult::Status status) const;
  /// 0 if every case passed; else 3 after a device fault or a time-out, and 1 otherwise.
  int exit_code() const;
};

std::string_view name_of(CaseResult::Status status);
std::string_view name_of(ImageResult::Status status);

/// Lines for people: why the case failed, or what it updated. None if it simply passed.
std::vector<std::string> describe(const CaseResult& result);
std::vector<std::string> describe(const ImageResult& result);
std::string summary_of(const SuiteResult& result);

/// As `tripod test --json` prints it.
nlohmann::ordered_json json_of(const SuiteResult& result);
nlohmann::ordered_json json_of(const CaseResult& result);
std::string to_junit(const SuiteResult& result);
/// One page that needs no other file. It shows the exhibits that the run kept.
std::string to_html(const SuiteResult& result);

}  // namespace tripod::suite
