#include "mcp/server.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/cache.hpp"
#include "base/confinement.hpp"
#include "base/error.hpp"
#include "mcp/call_queue.hpp"
#include "mcp/rpc.hpp"
#include "script/suggest.hpp"
#include "tripod/version.hpp"

namespace tripod::mcp {
namespace {

using host::Json;

/// Newest first.
constexpr std::array protocol_versions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

Json greeting(const Json& params) {
  const Json wanted = params.value("protocolVersion", Json());
  const bool known = std::ranges::any_of(protocol_versions, [&](const char* name) { return wanted == name; });
  return {
      {"protocolVersion", known ? wanted : Json(protocol_versions.front())},
      {"capabilities", {{"tools", Json::object()}}},
      {"serverInfo", {{"name", "tripod"}, {"title", "Tripod"}, {"version", version()}}},
      {"instructions",
       formatted("Tripod renders glTF files and Lua scene scripts, with the same pixels for the same call. Paths are "
                 "relative to {}, and nothing outside it can be read or written. Calls share no settings, and "
                 "edited files are read again. Where a message names an option as --NAME, the argument is NAME.",
                 std::filesystem::current_path().string())}};
}

Json list_of(std::span<const Tool> tools) {
  Json list = Json::array();
  for (const Tool& tool : tools) list.push_back(json_of(tool));
  return {{"tools", list}};
}

void queue_call(const Message& request, std::span<const Tool> tools, CallQueue& calls) {
  const Json name = request.params.value("name", Json()), arguments = request.params.value("arguments", Json());
  if (!name.is_string() || !(arguments.is_object() || arguments.is_null()))
    return refuse(request.id, Fault::invalid_params, R"(a call needs a tool's "name", and an object of "arguments")");
  const auto tool = std::ranges::find(tools, name.get<std::string>(), &Tool::name);
  if (tool == tools.end()) {
    std::vector<std::string_view> known(tools.size());
    std::ranges::transform(tools, known.begin(), &Tool::name);
    return refuse(request.id, Fault::invalid_params, script::unknown_name("tool", name.get<std::string>(), known));
  }
  const Json meta = request.params.value("_meta", Json());
  calls.add({.id = request.id,
             .tool = static_cast<std::size_t>(tool - tools.begin()),
             .arguments = arguments.is_null() ? Json::object() : arguments,
             .progress_token = meta.contains("progressToken") ? meta["progressToken"] : Json()});
}

void handle(std::string_view line, std::span<const Tool> tools, CallQueue& calls) {
  const std::optional<Message> message = read_message(line);
  if (!message) return;
  const auto& [id, method, params] = *message;
  if (id.is_null()) {
    if (method == "notifications/cancelled") calls.cancel(params.value("requestId", Json()));
  } else if (method == "initialize") {
    respond(id, host::dump(greeting(params)));
  } else if (method == "ping") {
    respond(id, "{}");
  } else if (method == "tools/list") {
    respond(id, host::dump(list_of(tools)));
  } else if (method == "tools/call") {
    queue_call(*message, tools, calls);
  } else {
    refuse(id, Fault::unknown_method, formatted("there is no method {:?}", method));
  }
}

void enter(const std::filesystem::path& root) {
  // A cache folder that was named by a relative path stays where it was meant.
  Cache::shared();
  std::error_code error;
  std::filesystem::current_path(root, error);
  if (error) fail("--root {}: {}", root.string(), error.message());
  confine_files_to(".");
}

}  // namespace

void serve(std::span<const Tool> tools, const std::filesystem::path& root, double timeout) {
  enter(root);
  std::signal(SIGPIPE, SIG_IGN);
  // A pipe's usual 64 KiB would take a picture in dozens of turns with the client.
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
  CallQueue calls(tools, timeout);
  LineReader input(STDIN_FILENO, longest_message);
  while (!input.ended() || !calls.empty()) {
    if (!calls.wait_for(input.descriptor())) continue;
    input.fill();
    while (const auto line = input.next()) handle(*line, tools, calls);
    if (input.ended()) handle(input.rest(), tools, calls);
  }
}

}  // namespace tripod::mcp
