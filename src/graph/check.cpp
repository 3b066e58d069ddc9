#include <algorithm>

#include "base/format.hpp"
#include "graph/flow.hpp"
#include "graph/names.hpp"
#include "graph/schedule.hpp"

namespace tripod::graph {
namespace {

Position position_of(const Pass& pass) { return {pass.name, pass.phase, pass.order}; }

std::string describe(const Pass& pass) {
  return formatted("\"{}\" ({}, order {})", pass.name, name_of(pass.phase), pass.order);
}

Violation violation(const Pass& reader, const std::string& slot, const std::string& resource, const Pass& writer) {
  return {position_of(reader), slot, resource, position_of(writer),
          formatted("pass {} reads \"{}\" in slot \"{}\" before pass {} writes it: run the reader later, or name "
                    "the slot in readsPrevious if it means to see the earlier contents",
                    describe(reader), resource, slot, describe(writer))};
}

std::vector<Violation> find_violations(const Frame& planned) {
  const Flow flow(planned);
  const auto& steps = flow.steps();
  std::vector<std::vector<bool>> upstream(steps.size());
  const auto depends = [&](std::size_t step, std::size_t on) -> bool {
    if (upstream[step].empty()) upstream[step] = flow.upstream_of({step});
    return upstream[step][on];
  };

  std::vector<Violation> violations;
  for (std::size_t reader = flow.first_queued(); reader < steps.size(); ++reader) {
    const Pass& pass = *steps[reader].pass;
    if (pass.kind == Kind::builtin) continue;
    auto slots = pass.inputs;
    slots.insert(pass.storage.begin(), pass.storage.end());
    for (const std::string& slot : pass.reads_previous) slots.erase(slot);
    for (const auto& [slot, resource] : slots)
      for (std::size_t writer = reader + 1; writer < steps.size(); ++writer)
        if (steps[writer].writes.contains(resource) && !depends(writer, reader))
          violations.push_back(violation(pass, slot, resource, *steps[writer].pass));
  }
  return violations;
}

void check_declaration(const Pass& pass, Findings& findings) {
  for (const std::string& slot : std::set(pass.reads_previous.begin(), pass.reads_previous.end())) {
    if (pass.inputs.contains(slot) || pass.storage.contains(slot)) continue;
    findings.unbound_previous.push_back(
        {pass.name, slot,
         formatted(R"(pass "{}" names "{}" in readsPrevious, but binds no such slot in inputs or storage)", pass.name,
                   slot)});
  }
  if (!is_reachable(pass)) {
    findings.unreachable.push_back(
        {position_of(pass), pass.kind,
         formatted("pass {} never runs: only the {} phase runs {} passes", describe(pass),
                   name_of(only_phase(pass.kind).value_or(pass.phase)), name_of(pass.kind))});
  }
}

}  // namespace

std::vector<std::string> Findings::messages() const {
  std::vector<std::string> all;
  all.reserve(violations.size() + unbound_previous.size() + unreachable.size());
  for (const auto& finding : violations) all.push_back(finding.message);
  for (const auto& finding : unbound_previous) all.push_back(finding.message);
  for (const auto& finding : unreachable) all.push_back(finding.message);
  return all;
}

Findings check(const Frame& declared, const Selection& selection) {
  return check(declared, plan(declared, selection), selection);
}

Findings check(const Frame& declared, const Frame& planned, const Selection& selection) {
  Findings findings{.violations = find_violations(planned)};
  for (const auto* passes : {&declared.dispatches, &declared.queue})
    for (const Pass& pass : *passes)
      if (selection.admits(pass)) check_declaration(pass, findings);
  return findings;
}

}  // namespace tripod::graph
