#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tripod::scene {

/// Resolves NAME|INDEX: the first entry with that name, else the entry at that index. Failing both, throws an Error
/// that lists the entries. `kind` is what one is called, such as "camera".
int choose(std::string_view kind, std::span<const std::string> names, std::string_view choice);

}  // namespace tripod::scene
