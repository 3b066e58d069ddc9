#pragma once

#include "tripod/request.hpp"

namespace tripod::host {

/// What an option's value may be, as its declared form says. In "FILE|studio|none", capitals stand for something, and
/// the rest are words to be typed as they are.
struct ValueForm {
  std::vector<std::string_view> words;
  bool only_words = false;
  bool file = false;
  bool folder = false;
};

ValueForm form_of(const OptionInfo& option);

}  // namespace tripod::host
