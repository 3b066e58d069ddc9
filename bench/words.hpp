#pragma once

#include "tripod/request.hpp"

/// From words of the form OPTION=VALUE; a switch may stand alone.
inline tripod::Options options_of(std::span<char*> words) {
  tripod::Options options;
  for (const std::string word : words) {
    const std::size_t equals = word.find('=');
    options.emplace_back(word.substr(0, equals), equals == word.npos ? "true" : word.substr(equals + 1));
  }
  return options;
}
