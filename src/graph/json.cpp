#include <nlohmann/json.hpp>

#include "graph/names.hpp"
#include "graph/schedule.hpp"

namespace tripod::graph {
namespace {

using Json = nlohmann::ordered_json;

Json entry(const Pass& pass) {
  return {{"name", pass.name},
          {"kind", name_of(pass.kind)},
          {"phase", name_of(pass.phase)},
          {"order", pass.order},
          {"inputs", pass.inputs},
          {"storage", pass.storage},
          {"outputs", pass.outputs},
          {"readsPrevious", pass.reads_previous},
          {"debugChannel", pass.debug_channel},
          {"postProcessing", pass.post_processing},
          {"atmospherics", pass.atmospherics}};
}

Json entry(const Violation& found) {
  return {{"reader", found.reader.name},
          {"slot", found.slot},
          {"resource", found.resource},
          {"writer", found.writer.name},
          {"readerPhase", name_of(found.reader.phase)},
          {"readerOrder", found.reader.order},
          {"writerPhase", name_of(found.writer.phase)},
          {"writerOrder", found.writer.order},
          {"message", found.message}};
}

Json entry(const UnboundPrevious& found) {
  return {{"pass", found.pass}, {"slot", found.slot}, {"message", found.message}};
}

Json entry(const Unreachable& found) {
  return {{"pass", found.pass.name},
          {"kind", name_of(found.kind)},
          {"phase", name_of(found.pass.phase)},
          {"message", found.message}};
}

Json entries(const auto& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(entry(item));
  return list;
}

}  // namespace

std::string to_json(const Frame& planned, const Findings& findings) {
  const Json report{{"passes", entries(planned.queue)},
                    {"violations", entries(findings.violations)},
                    {"unboundPrevious", entries(findings.unbound_previous)},
                    {"unreachable", entries(findings.unreachable)}};
  return report.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace tripod::graph
