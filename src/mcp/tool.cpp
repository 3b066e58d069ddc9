#include "mcp/tool.hpp"

#include <algorithm>

#include "host/value_form.hpp"
#include "script/suggest.hpp"
#include "suite/golden/field.hpp"

namespace tripod::mcp {
namespace {

using host::Json;

Json schema_of(const OptionInfo& parameter) {
  const host::ValueForm form = host::form_of(parameter);
  Json schema{{"type", parameter.value.empty() ? "boolean" : "string"}};
  if (form.only_words) schema["enum"] = form.words;
  if (parameter.repeats) schema = {{"type", "array"}, {"items", schema}};
  std::string description(parameter.help);
  if (!parameter.value.empty() && !form.only_words) description = formatted("{}: {}", parameter.value, description);
  if (!parameter.default_value.empty()) description += formatted(" Default: {}.", parameter.default_value);
  schema["description"] = description;
  return schema;
}

OptionInfo find_parameter(const Tool& tool, std::string name) {
  std::ranges::replace(name, '_', '-');
  std::vector<std::string_view> known;
  for (const OptionInfo& parameter : tool.parameters) {
    if (parameter.name == name) return parameter;
    known.push_back(parameter.name);
  }
  fail("{}", script::unknown_name("argument", name, known));
}

}  // namespace

Json json_of(const Tool& tool) {
  Json schema{{"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
  for (const OptionInfo& parameter : tool.parameters) schema["properties"][parameter.name] = schema_of(parameter);
  for (std::size_t i = 0; i < tool.required; ++i) schema["required"].push_back(tool.parameters[i].name);
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema", schema},
          {"annotations", {{"readOnlyHint", !tool.writes}, {"openWorldHint", false}}}};
}

Options read_arguments(const Tool& tool, const Json& arguments) {
  Options options;
  for (const auto& [key, value] : suite::Field(arguments).members()) {
    const OptionInfo parameter = find_parameter(tool, key);
    if (value.json().is_null() || value.json() == Json::array()) continue;
    for (const suite::Field& item : parameter.repeats ? value.items() : std::vector{value})
      options.emplace_back(parameter.name, item.typed(parameter.value == "WxH" ? 'x' : ','));
  }
  for (const OptionInfo& parameter : std::span(tool.parameters).first(tool.required)) {
    if (!std::ranges::contains(options, parameter.name, &Options::value_type::first))
      fail("the argument \"{}\" is missing. {}", parameter.name, parameter.help);
  }
  return options;
}

}  // namespace tripod::mcp
