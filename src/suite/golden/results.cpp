#include "suite/golden/results.hpp"

#include <algorithm>
#include <ranges>

#include "base/format.hpp"

namespace tripod::suite {
namespace {

constexpr std::size_t shares_described = 5;

std::string label_of(const Share& share) {
  if (!share.index) return share.name;
  const std::string name = share.name.empty() ? formatted("#{}", *share.index) : formatted("{:?}", share.name);
  return share.vanished ? name + " (vanished)" : name;
}

void describe_shares(std::string_view title, const std::vector<Share>& shares, std::vector<std::string>& lines) {
  std::string list;
  for (const Share& share : shares | std::views::take(shares_described))
    list += formatted("{}{} {:.3g}%", list.empty() ? "" : ", ", label_of(share), 100 * share.share);
  if (shares.size() > shares_described) list += formatted(", and {} more", shares.size() - shares_described);
  if (!list.empty()) lines.push_back(formatted("{}: {}", title, list));
}

std::string headline_of(const ImageResult& image) {
  if (image.failed() && !image.diff) return image.problem;
  const std::string line = formatted("{} {}", name_of(image.status), image.golden.string());
  return image.failed() ? formatted("{}: {}", line, image.diff->comparison.failures.front()) : line;
}

}  // namespace

CaseResult::Status CaseResult::status() const {
  if (error) return Status::error;
  if (!failures.empty() || std::ranges::any_of(images, &ImageResult::failed)) return Status::failed;
  const auto matched = [](const ImageResult& image) { return image.status == ImageResult::Status::matched; };
  return std::ranges::all_of(images, matched) ? Status::passed : Status::updated;
}

std::size_t SuiteResult::count(CaseResult::Status status) const {
  return std::ranges::count(cases, status, &CaseResult::status);
}

int SuiteResult::exit_code() const {
  const auto is_fault = [](const CaseResult& test) { return test.error && test.error->code() == ErrorCode::device; };
  if (std::ranges::any_of(cases, is_fault)) return static_cast<int>(ErrorCode::device);
  return std::ranges::all_of(cases, &CaseResult::passed) ? 0 : static_cast<int>(ErrorCode::check_failed);
}

std::string_view name_of(CaseResult::Status status) {
  constexpr std::array names{"error", "failed", "updated", "passed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(ImageResult::Status status) {
  constexpr std::array names{"matched", "changed", "missing", "unreadable", "created", "updated"};
  return names.at(static_cast<std::size_t>(status));
}

std::vector<std::string> describe(const ImageResult& result) {
  if (!result.diff) return {result.problem};
  std::vector<std::string> lines = describe(*result.diff);
  if (const auto& found = result.attribution) {
    describe_shares("cause", found->causes, lines);
    describe_shares("nodes", found->nodes, lines);
    describe_shares("materials", found->materials, lines);
    describe_shares("there before", found->former_nodes, lines);
  }
  return lines;
}

std::vector<std::string> describe(const CaseResult& result) {
  std::vector<std::string> lines = result.failures;
  if (result.error) lines.emplace(lines.begin(), result.error->what());
  // One change shows in many passes and frames, so only the first is told in full.
  const auto first = std::ranges::find(result.images, ImageResult::Status::changed, &ImageResult::status);
  if (first != result.images.end()) {
    lines.push_back("changed " + first->golden.string());
    for (const std::string& line : describe(*first)) lines.push_back("  " + line);
  }
  for (auto image = result.images.begin(); image != result.images.end(); ++image) {
    if (image != first && image->status != ImageResult::Status::matched) lines.push_back(headline_of(*image));
  }
  if (!result.passed()) lines.push_back("reproduce: " + result.command);
  return lines;
}

std::string summary_of(const SuiteResult& result) {
  using enum CaseResult::Status;
  std::string summary = formatted("{} passed", result.count(passed));
  for (const auto& [status, word] : {std::pair(failed, "failed"), {error, "could not run"}, {updated, "updated"}}) {
    if (const std::size_t count = result.count(status)) summary += formatted(", {} {}", count, word);
  }
  return formatted("{} in {:.2f} s on {}", summary, result.seconds, result.device.name);
}

}  // namespace tripod::suite
