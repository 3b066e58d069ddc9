#pragma once

#include <tuple>

#include "graph/pass.hpp"
#include "script/sources.hpp"

namespace tripod::script {

using ProgramPointer = std::shared_ptr<const graph::Program>;

/// Defines renderer.program and renderer.material. The same text from the same line is always the same Program.
class Programs {
 public:
  Programs(State& state, Sources& sources);

  /// From renderer.program's result, or from GLSL in a string.
  ProgramPointer program(const Value& value);
  /// From renderer.material's result, or from GLSL in a string.
  ProgramPointer material(const Value& value);

 private:
  ProgramPointer from_table(const Value& table);
  ProgramPointer from_text(std::string_view text);

  State& state_;
  Sources& sources_;
  std::map<std::tuple<const Source*, int, std::string>, ProgramPointer> known_;
};

}  // namespace tripod::script
