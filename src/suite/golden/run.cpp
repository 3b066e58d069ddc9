#include "suite/golden/run.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <ranges>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "host/resources.hpp"
#include "suite/golden/case_run.hpp"
#include "suite/golden/golden_files.hpp"

namespace tripod::suite {
namespace {

/// Cases that may be waiting for their comparison while another renders.
constexpr std::size_t cases_in_flight = 2;
/// Past this, a page of embedded pictures is more than a browser opens with ease.
constexpr std::size_t exhibit_bytes = 96 << 20;

void apply_overrides(Suite& suite, const RunOptions& options) {
  if (!options.goldens.empty()) suite.goldens = options.goldens;
  if (options.tolerance) {
    const Tolerance tolerance = parse_tolerance(*options.tolerance);
    for (Case& test : suite.cases) test.criteria.tolerance = tolerance;
  }
  for (const char* part : {"actual", "diff"}) {
    if (!options.output.empty() && is_inside(options.output / part, suite.goldens))
      fail("{}: the output would land among the goldens in {}", options.output.string(), suite.goldens.string());
  }
}

bool validates(const Case* test) {
  return test->assertions.no_validation_errors || host::resolve_settings({.options = test->options}).validate;
}

std::size_t bytes_of_exhibits(const CaseResult& test) {
  std::size_t bytes = 0;
  for (const ImageResult& image : test.images) {
    for (const Exhibit& exhibit : image.exhibits | std::views::values)
      bytes += exhibit.png.size() + exhibit.samples_png.size();
  }
  return bytes;
}

std::vector<CaseResult> run_cases(Session& session, const Suite& suite, std::vector<const Case*> cases,
                                  const RunOptions& options) {
  // Turning the validation layers on reopens the device, so it is done once.
  std::ranges::stable_partition(cases, std::not_fn(validates));
  std::map<const Case*, CaseResult> results;
  std::deque<CaseRun> running;
  std::size_t exhibited = 0;
  for (std::size_t started = 0; results.size() < cases.size();) {
    if (started < cases.size() && running.size() <= cases_in_flight) {
      running.emplace_back(session, suite, *cases[started++], options);
      continue;
    }
    const Case* oldest = cases[results.size()];
    const CaseResult& result = results[oldest] =
        running.front().finish(options.keep_exhibits && exhibited < exhibit_bytes);
    running.pop_front();
    exhibited += bytes_of_exhibits(result);
    if (options.on_case) options.on_case(result);
  }
  return results | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

}  // namespace

SuiteResult run_suite(Session& session, Suite suite, const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  apply_overrides(suite, options);
  const std::vector<const Case*> cases = select_cases(suite, options.filters, options.shard);
  const host::Settings machine =
      host::resolve_settings({.options = {{"device", suite.device}}, .flags = options.flags});
  const std::shared_ptr<void> workers = limit_workers(machine.workers);
  session.resources().open_engine(machine);

  SuiteResult result{.file = suite.file, .device = session.resources().engine().info()};
  if (machine.device != suite.device && !std::ranges::contains(options.flags | std::views::keys, "device"))
    result.warnings.push_back(
        formatted("TRIPOD_DEVICE={} replaces the suite's device, {}", machine.device, suite.device));
  if (cases.empty()) result.warnings.emplace_back("this shard has no cases");
  result.cases = run_cases(session, suite, cases, options);
  result.orphans = find_orphans(suite);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace tripod::suite
