#pragma once

#include "suite/diff.hpp"

// A golden suite as its file declares it, with globs and matrices expanded. docs/suites.md gives the format.
namespace tripod::suite {

struct KeptPass {
  std::string name;
  std::string extension;  ///< Of its golden.

  bool holds_values() const { return extension != ".png"; }
};

/// What a case checks without a golden. Counter assertions are request options.
struct Assertions {
  double min_coverage = 0;
  double max_coverage = 1;
  bool no_nan = false;
  bool no_zfighting = false;
  bool clean_schedule = false;
  bool no_validation_errors = false;
};

struct Case {
  std::string name;
  std::string file_stem;  ///< Safe on any file system, and unique in the suite.
  std::filesystem::path scene;
  Options options;
  std::vector<KeptPass> passes;
  std::optional<host::Strip> strip;  ///< If it keeps more than its last frame.
  bool has_goldens = true;
  Criteria criteria;
  Assertions assertions;
};

/// Its paths are usable from the current folder.
struct Suite {
  std::filesystem::path file;
  std::filesystem::path goldens;
  std::string device;
  std::vector<Case> cases;
};

/// Reads no scene. Throws an Error that names the place of any mistake, or if there are stray_variables().
Suite load_suite(const std::filesystem::path& file);

/// The TRIPOD_* variables that are set, and would override what the cases declare.
std::vector<std::string> stray_variables();

struct Shard {
  std::uint32_t index = 1;  ///< From 1.
  std::uint32_t count = 1;
};

/// "I/N".
Shard parse_shard(std::string_view text);

/// The shard's part of the cases that any filter selects. A filter selects the case of exactly that name or, if there
/// is none, those whose names contain it or match it as a glob. One that selects nothing is an error.
std::vector<const Case*> select_cases(const Suite& suite, std::span<const std::string> filters, Shard shard = {});

}  // namespace tripod::suite
