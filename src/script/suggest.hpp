#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tripod::script {

/// `unknown field "nmae": did you mean "name"? (known: kind, name)`, where `what` is "field".
std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> known);

}  // namespace tripod::script
