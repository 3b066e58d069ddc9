#pragma once

#include "host/json.hpp"

// JSON-RPC 2.0 on standard input and output, as the Model Context Protocol narrows it.
namespace tripod::mcp {

inline constexpr std::size_t longest_message = 1 << 20;

enum class Fault { parse = -32700, invalid_request = -32600, unknown_method = -32601, invalid_params = -32602 };

struct Message {
  host::Json id;  ///< Null in a notification.
  std::string method;
  host::Json params;  ///< Always an object.
};

/// A request or a notification. Anything else is ignored, or refused with an error response.
std::optional<Message> read_message(std::string_view line);

// These throw if the client has gone.

/// `result` is JSON text.
void respond(const host::Json& id, std::string_view result);
void refuse(const host::Json& id, Fault fault, std::string_view message);
void notify(std::string_view method, const host::Json& params);

}  // namespace tripod::mcp
