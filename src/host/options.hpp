#pragma once

#include "host/settings.hpp"

namespace tripod::host {

/// How an option appears in a capture's record of its request.
enum class Recorded { no, as_typed, as_file_name };

struct Option {
  OptionInfo info;
  Recorded recorded;
  void (*apply)(Settings&, std::string_view);
};

/// The one declaration of every option: the command line, environment variables, scripts and docs all follow it.
std::span<const Option> options();

/// Whether only one of the two can hold, as of --eye and --orbit.
bool are_rivals(std::string_view a, std::string_view b);

}  // namespace tripod::host
