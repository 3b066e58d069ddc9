#include "host/value_form.hpp"

#include <algorithm>

#include "host/values.hpp"

namespace tripod::host {

ValueForm form_of(const OptionInfo& option) {
  const auto is_word = [](std::string_view part) {
    return std::ranges::none_of(part, [](unsigned char c) { return std::isupper(c); });
  };
  const std::vector<std::string_view> parts = split(option.value, '|');
  ValueForm form{.file = option.value.contains("FILE") || option.value.contains("PATH"),
                 .folder = option.value.contains("FOLDER")};
  std::ranges::copy_if(parts, std::back_inserter(form.words), is_word);
  form.only_words = parts.size() > 1 && form.words.size() == parts.size();
  return form;
}

}  // namespace tripod::host
