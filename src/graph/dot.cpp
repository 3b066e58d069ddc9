#include <algorithm>

#include "base/format.hpp"
#include "graph/flow.hpp"
#include "graph/names.hpp"
#include "graph/schedule.hpp"

namespace tripod::graph {
namespace {

/// For use between double quotes. Graphviz reads backslash sequences and HTML entities there.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    if (c == '&') result += "amp;";
  }
  return result;
}

std::string_view edge_style(const Pass& pass, const std::string& slot, const Findings& findings) {
  const auto names_slot = [&](const Violation& found) { return found.reader.name == pass.name && found.slot == slot; };
  if (std::ranges::any_of(findings.violations, names_slot)) return ", color=red, fontcolor=red";
  return std::ranges::contains(pass.reads_previous, slot) ? ", style=dashed" : "";
}

std::string pass_statements(const Pass& pass, std::size_t index, const Findings& findings) {
  std::string text = formatted("  pass{0} [shape=box, label=\"{0}. {1}\\n{2}, {3} {4}\"];\n", index, escaped(pass.name),
                               name_of(pass.kind), name_of(pass.phase), pass.order);
  for (const auto* slots : {&pass.inputs, &pass.storage})
    for (const auto& [slot, resource] : *slots)
      text += formatted("  \"resource {0}\" [label=\"{0}\"];\n  \"resource {0}\" -> pass{1} [label=\"{2}\"{3}];\n",
                        escaped(resource), index, escaped(slot), edge_style(pass, slot, findings));
  for (const std::string_view resource : writes_of(pass))
    text +=
        formatted("  \"resource {0}\" [label=\"{0}\"];\n  pass{1} -> \"resource {0}\";\n", escaped(resource), index);
  return text;
}

}  // namespace

std::string to_dot(const Frame& planned, const Findings& findings) {
  std::string text = "digraph schedule {\n  rankdir=LR;\n";
  std::size_t index = 0;
  for (const auto* passes : {&planned.dispatches, &planned.queue})
    for (const Pass& pass : *passes) text += pass_statements(pass, ++index, findings);
  for (const Unreachable& found : findings.unreachable)
    text +=
        formatted("  pass{} [shape=box, color=red, label=\"{}\\nunreachable\"];\n", ++index, escaped(found.pass.name));
  return text + "}\n";
}

}  // namespace tripod::graph
