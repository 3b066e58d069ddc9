#include "mcp/rpc.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "mcp/lines.hpp"

namespace tripod::mcp {
namespace {

using host::Json;

void send(std::initializer_list<std::string_view> parts) {
  if (!write_line(STDOUT_FILENO, parts)) fail("cannot write to the client");
}

Json parse(std::string_view line) {
  if (line.size() > longest_message) fail("a message may have up to {} bytes", longest_message);
  return Json::parse(line, [](int depth, Json::parse_event_t, Json&) {
    if (std::cmp_greater(depth, limits::json_depth)) fail("nested more than {} deep", limits::json_depth);
    return true;
  });
}

std::optional<Message> message_of(const Json& json) {
  const auto refused = [](const Json& id, Fault fault, std::string_view why) {
    refuse(id, fault, why);
    return std::nullopt;
  };
  if (!json.is_object())
    return refused({}, Fault::invalid_request, "a message is one JSON object; batches are not taken");
  // A response: this server asks nothing.
  if (!json.contains("method") && (json.contains("result") || json.contains("error"))) return std::nullopt;

  const Json id = json.value("id", Json()), method = json.value("method", Json()),
             params = json.value("params", Json());
  if (json.contains("id") && !id.is_string() && !id.is_number_integer())
    return refused({}, Fault::invalid_request, "an id is a string or an integer");
  if (json.value("jsonrpc", Json()) != "2.0" || !method.is_string())
    return refused(id, Fault::invalid_request, R"(a request needs "jsonrpc": "2.0" and a "method")");
  if (params.is_null() || params.is_object()) return Message{id, method, params.is_null() ? Json::object() : params};
  return id.is_null() ? std::nullopt : refused(id, Fault::invalid_params, "params must be an object");
}

}  // namespace

std::optional<Message> read_message(std::string_view line) {
  if (trimmed(line).empty()) return std::nullopt;
  Json json;
  try {
    json = parse(line);
  } catch (const std::exception& error) {
    refuse({}, Fault::parse, error.what());
    return std::nullopt;
  }
  return message_of(json);
}

void respond(const Json& id, std::string_view result) {
  send({formatted(R"({{"jsonrpc":"2.0","id":{},"result":)", host::dump(id)), result, "}"});
}

void refuse(const Json& id, Fault fault, std::string_view message) {
  Json response{{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", std::to_underlying(fault)}, {"message", message}}}};
  if (id.is_null()) response.erase("id");
  send({host::dump(response)});
}

void notify(std::string_view method, const Json& params) {
  send({host::dump({{"jsonrpc", "2.0"}, {"method", method}, {"params", params}})});
}

}  // namespace tripod::mcp
