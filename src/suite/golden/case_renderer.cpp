#include "suite/golden/case_renderer.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "graph/schedule.hpp"
#include "host/stage.hpp"

namespace tripod::suite {
namespace {

constexpr std::size_t nodes_named = 5;

void add_once(std::vector<std::string>& list, const std::string& message) {
  if (!std::ranges::contains(list, message)) list.push_back(message);
}

template <class Item>
Names names_of(const std::vector<Item>& items) {
  Names names;
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    if (!items[i].name.empty()) names.emplace_hint(names.end(), i + 1, items[i].name);
  }
  return names;
}

host::Stage stage_of(const Request& request, Session& session) {
  return {request, session.resources(), host::deadline_of(host::resolve_settings(request))};
}

}  // namespace

std::string pass_list(const Case& test, bool values) {
  std::string list;
  for (const KeptPass& pass : test.passes) {
    if (pass.holds_values() == values) list += (list.empty() ? "" : ",") + pass.name;
  }
  return list;
}

CaseRenderer::CaseRenderer(Session& session, const Suite& suite, const Case& test, const Options& flags)
    : session_(session), test_(test), request_{.scene = test.scene, .options = test.options, .flags = flags} {
  request_.options.emplace_back("device", suite.device);
  if (test.assertions.no_validation_errors) request_.flags.emplace_back("validate", "true");
}

Request CaseRenderer::request_for(const std::string& passes, bool values) const {
  Request request = request_;
  std::erase_if(request.options, [](const auto& option) { return option.first == "assert"; });
  request.options.append_range(Options{{"pass", passes}, {"values", values ? "true" : "false"}});
  return request;
}

Report CaseRenderer::capture(const Request& request) const {
  Report report = session_.capture(request);
  // The suite chooses the frames, not a script's request_capture().
  std::erase_if(report.captures, [](const Capture& capture) { return !capture.name.empty(); });
  return report;
}

Report CaseRenderer::values_of(const std::string& passes) const { return capture(request_for(passes, true)); }

SceneNames CaseRenderer::names() const {
  const host::Stage stage = stage_of(request_, session_);
  return {names_of(stage.scene().nodes), names_of(stage.scene().materials)};
}

Report CaseRenderer::render_first_pass(CaseResult& result) {
  const bool values = test_.passes.front().holds_values();
  Request request = request_for(pass_list(test_, values), values);
  for (const auto& option : test_.options) {
    if (option.first == "assert") request.options.push_back(option);
  }
  Report report = capture(request);
  check_coverage(report, result);
  // With "auto", another pass would settle at another frame.
  if (!test_.strip) request_.options.emplace_back("frames", std::to_string(report.frames));
  return report;
}

std::vector<Capture> CaseRenderer::render(CaseResult& result) {
  std::vector<Capture> captures;
  const auto take = [&](Report report) {
    if (report.failure) add_once(result.failures, report.failure->what());
    for (const std::string& warning : report.warnings) add_once(result.warnings, warning);
    for (const auto& [name, value] : report.counters) {
      if (!result.counters[name]) result.counters[name] = value;
    }
    std::ranges::move(report.captures, std::back_inserter(captures));
  };
  take(render_first_pass(result));
  // One request gives either pictures or values.
  const bool values = !test_.passes.front().holds_values();
  if (const std::string rest = pass_list(test_, values); !rest.empty()) take(capture(request_for(rest, values)));

  const Assertions& wanted = test_.assertions;
  if (wanted.no_validation_errors && !session_.resources().engine().device.adapter().instance->validates())
    result.failures.emplace_back("the validation layers are not loaded");
  if (wanted.no_nan) check_nan(result);
  if (wanted.no_zfighting) check_zfighting(result);
  if (wanted.clean_schedule) check_schedule(result);
  std::ranges::sort(captures, {}, [&](const Capture& capture) {
    return std::pair(capture.frame, std::ranges::find(test_.passes, capture.pass, &KeptPass::name));
  });
  return captures;
}

void CaseRenderer::check_coverage(const Report& report, CaseResult& result) const {
  const Assertions& wanted = test_.assertions;
  for (const Capture& capture : report.captures) {
    if (capture.pass != test_.passes.front().name) continue;
    if (capture.coverage >= wanted.min_coverage && capture.coverage <= wanted.max_coverage) continue;
    result.failures.push_back(formatted("the coverage of frame {} is {:.4g}; it must be from {} to {}", capture.frame,
                                        capture.coverage, wanted.min_coverage, wanted.max_coverage));
    return;
  }
}

void CaseRenderer::check_nan(CaseResult& result) const {
  // Only a render of `final` counts them.
  std::optional<std::uint64_t>& count = result.counters["nan_pixels"];
  if (!count) count = values_of("final").counters["nan_pixels"];
  if (!count) fail("NaN pixels were not counted");
  if (*count > 0) result.failures.push_back(formatted("{} pixels are NaN or infinite (--pass nan shows them)", *count));
}

void CaseRenderer::check_zfighting(CaseResult& result) const {
  const Report report = values_of("zfighting");
  std::uint64_t pixels = 0;
  for (const Capture& capture : report.captures)
    pixels += std::ranges::count_if(capture.image.samples<std::uint32_t>(), [](std::uint32_t n) { return n > 1; });
  if (pixels == 0) return;
  std::string message = formatted("z-fighting in {} pixels", pixels);
  for (const Overlap& overlap : report.overlaps | std::views::take(nodes_named))
    message += formatted(", node {} {:?}", overlap.node, overlap.name);
  result.failures.push_back(message + " (--pass zfighting shows them)");
}

void CaseRenderer::check_schedule(CaseResult& result) const {
  for (const bool values : {false, true}) {
    const std::string passes = pass_list(test_, values);
    if (passes.empty()) continue;
    host::Stage stage = stage_of(request_for(passes, values), session_);
    const std::uint32_t frames = stage.scripted() ? stage.settings().frames : 1;
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      const host::Moment moment = stage.step(frame, frame * stage.settings().step);
      for (const std::string& message : graph::check(moment.declared, stage.selection()).messages())
        add_once(result.failures, "schedule: " + message);
    }
  }
}

}  // namespace tripod::suite
