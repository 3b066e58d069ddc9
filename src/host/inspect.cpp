#include "host/inspect.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "host/json.hpp"

namespace tripod::host {
namespace {

template <class Finding>
void add_new(std::vector<Finding>& known, const std::vector<Finding>& found) {
  for (const Finding& finding : found)
    if (!std::ranges::contains(known, finding.message, &Finding::message)) known.push_back(finding);
}

Schedule schedule_of(Stage& stage, Deadline deadline) {
  graph::Findings all;
  const Moment last = step_to_last_frame(stage, deadline, [&](const Moment& moment) {
    const graph::Findings found = graph::check(moment.declared, stage.selection());
    add_new(all.violations, found.violations);
    add_new(all.unbound_previous, found.unbound_previous);
    add_new(all.unreachable, found.unreachable);
  });
  return {graph::plan(last.declared, stage.selection()), all};
}

}  // namespace

Moment step_to_last_frame(Stage& stage, Deadline deadline, const std::function<void(const Moment&)>& visit) {
  const std::uint32_t last = stage.settings().frames - 1;
  for (std::uint32_t frame = stage.stateful() ? 0 : last;; ++frame) {
    Moment moment = stage.step(frame, frame * stage.settings().step);
    if (visit) visit(moment);
    if (frame == last) return moment;
    if (std::chrono::steady_clock::now() > deadline) fail(ErrorCode::device, "timed out at frame {}", frame);
  }
}

Json list_passes(const Request& request, Resources& resources) {
  Stage stage(request, resources, deadline_of(resolve_settings(request)));
  Json passes = Json::array();
  for (const graph::View& view : stage.scripts().views())
    passes.push_back({{"name", view.name}, {"description", view.description}, {"legend", view.legend}});
  return {{"passes", passes}};
}

Schedule check_schedule(const Request& request, Resources& resources) {
  const Deadline deadline = deadline_of(resolve_settings(request));
  Stage stage(request, resources, deadline);
  const std::vector<std::string> own = stage.scripts().own_views();
  if (own.empty() || stage.settings().passes != std::vector<std::string>{"final"}) return schedule_of(stage, deadline);

  // Only the scripts can tell their views, and a stage selects views as it is made.
  Request widened = request;
  std::string& names = widened.flags.emplace_back("pass", "final").second;
  for (const std::string& name : own) names += ',' + name;
  Stage with_views(widened, resources, deadline);
  return schedule_of(with_views, deadline);
}

Json json_of(const Schedule& schedule) { return Json::parse(graph::to_json(schedule.planned, schedule.findings)); }

}  // namespace tripod::host
