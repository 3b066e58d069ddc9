#include "script/schedule_table.hpp"

#include "graph/names.hpp"
#include "script/value.hpp"

namespace tripod::script {
namespace {

void fill(Table& row, const graph::Pass& pass) {
  row.set("name", pass.name).set("kind", name_of(pass.kind)).set("phase", name_of(pass.phase)).set("order", pass.order);
}

void fill(Table& row, const graph::Violation& found) {
  row.set("reader", found.reader.name).set("slot", found.slot).set("resource", found.resource);
  row.set("readerPhase", name_of(found.reader.phase)).set("readerOrder", found.reader.order);
  row.set("writer", found.writer.name).set("message", found.message);
  row.set("writerPhase", name_of(found.writer.phase)).set("writerOrder", found.writer.order);
}

void fill(Table& row, const graph::UnboundPrevious& found) {
  row.set("pass", found.pass).set("slot", found.slot).set("message", found.message);
}

void fill(Table& row, const graph::Unreachable& found) {
  row.set("pass", found.pass.name).set("kind", name_of(found.kind)).set("phase", name_of(found.pass.phase));
  row.set("message", found.message);
}

}  // namespace

int push_schedule_table(State& state, const graph::Frame& declared, const graph::Selection& selection) {
  Table result(state);
  const auto add_list = [&](std::string_view key, const auto& items) {
    Table list(state);
    for (const auto& item : items) {
      Table row(state);
      fill(row, item);
      list.take_item();
    }
    result.take(key);
  };
  const graph::Findings findings = graph::check(declared, selection);
  add_list("passes", graph::plan(declared, selection).queue);
  add_list("violations", findings.violations);
  add_list("unboundPrevious", findings.unbound_previous);
  add_list("unreachable", findings.unreachable);
  return 1;
}

}  // namespace tripod::script
