#include "suite/golden/reproduce.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "host/values.hpp"
#include "suite/golden/case_renderer.hpp"

namespace tripod::suite {
namespace {

std::string command_line(std::string_view command, const std::filesystem::path& file, const Options& options) {
  std::string line =
      formatted("tripod {} {}", command,
                host::shell_word(file.string().starts_with('-') ? ("." / file).string() : file.string()));
  for (const auto& [name, value] : options) line += formatted(" --{}={}", name, host::shell_word(value));
  return line;
}

/// The flags, and the device if a variable chose it.
Options operators_options(const Suite& suite, const RunOptions& run) {
  Options options = run.flags;
  const std::string device = host::resolve_settings({.options = {{"device", suite.device}}, .flags = run.flags}).device;
  if (device != suite.device && !std::ranges::contains(options, Options::value_type("device", device)))
    options.emplace_back("device", device);
  return options;
}

}  // namespace

std::string test_command(const Suite& suite, const Case& test, const RunOptions& run) {
  Options options{{"filter", test.name}};
  if (!run.goldens.empty()) options.emplace_back("goldens", run.goldens);
  if (run.tolerance) options.emplace_back("tolerance", *run.tolerance);
  options.append_range(operators_options(suite, run));
  return command_line("test", suite.file, options);
}

std::string capture_command(const Suite& suite, const Case& test, const RunOptions& run) {
  const KeptPass& first = test.passes.front();
  Options options = test.options;
  options.append_range(operators_options(suite, run));
  if (!std::ranges::contains(options, "device", &Options::value_type::first))
    options.emplace_back("device", suite.device);
  options.emplace_back("pass", pass_list(test, first.holds_values()));
  options.emplace_back("output",
                       formatted("{}.{{pass}}{}{}", test.file_stem, test.strip ? "@{frame}" : "", first.extension));
  return command_line("capture", test.scene, options);
}

}  // namespace tripod::suite
