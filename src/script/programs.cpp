#include "script/programs.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "script/fields.hpp"

namespace tripod::script {
namespace {

struct ProgramHandle {
  ProgramPointer program;
};
struct MaterialHandle {
  ProgramPointer program;
};

using Lines = std::span<const std::string_view>;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = text.find('\n', start);
    lines.push_back(text.substr(start, end - start));
  }
  return lines;
}

bool is_blank(std::string_view line) { return line.find_first_not_of(" \t\r") == std::string_view::npos; }

/// Where some of a program's lines stand in a script.
struct Run {
  int line = 0;  ///< From 1.
  int length = 0;
};

/// The longest match for the start of `wanted`, and of several the nearest to the line `near`.
Run find_run(Lines script, Lines wanted, int near) {
  Run best;
  for (int first = 0; first < std::ssize(script); ++first) {
    const auto matches = [](std::string_view line, std::string_view part) { return line.contains(part); };
    const Run run{first + 1, int(std::ranges::mismatch(script.subspan(first), wanted, matches).in2 - wanted.begin())};
    if (run.length > best.length ||
        (run.length == best.length && std::abs(run.line - near) < std::abs(best.line - near)))
      best = run;
  }
  return best;
}

/// Lua does not say where a string was written, so its lines are looked for in the script. A program joined from
/// several strings gets a #line where each begins.
graph::Program locate(std::string_view text, const Source& script, int call_line) {
  const auto script_lines = lines_of(script.text);
  const auto lines = lines_of(text);
  graph::Program program{.file = script.name, .line = call_line};
  int next_line = 0;
  for (int index = 0; index < std::ssize(lines);) {
    const Run run = is_blank(lines[index]) ? Run{} : find_run(script_lines, Lines(lines).subspan(index), call_line);
    const bool follows_on = next_line == 0 ? run.line > index : run.line == next_line;
    if (run.length > 0 && !follows_on) program.source += formatted("#line {}\n", run.line);
    if (run.length > 0 && next_line == 0 && follows_on) program.line = run.line - index;
    if (run.length > 0) next_line = run.line;
    for (int count = std::max(run.length, 1); count > 0; --count, ++index) {
      program.source.append(lines[index]).push_back('\n');
      if (next_line > 0) ++next_line;
    }
  }
  return program;
}

}  // namespace

Programs::Programs(State& state, Sources& sources) : state_(state), sources_(sources) {
  state.define("renderer.program", [this](const Arguments& given) {
    state_.push_object("program", ProgramHandle{from_table(given[1])});
    return 1;
  });
  state.define("renderer.material", [this](const Arguments& given) {
    state_.push_object("shader material", MaterialHandle{from_table(given[1])});
    return 1;
  });
}

ProgramPointer Programs::program(const Value& value) {
  if (value.is_text()) return from_text(value.text());
  if (const auto* handle = value.holds<ProgramHandle>()) return handle->program;
  value.reject("the result of renderer.program");
}

ProgramPointer Programs::material(const Value& value) {
  if (value.is_text()) return from_text(value.text());
  if (const auto* handle = value.holds<MaterialHandle>()) return handle->program;
  value.reject("the result of renderer.material");
}

ProgramPointer Programs::from_table(const Value& table) {
  std::string source;
  std::string file;
  std::string name;
  read_fields(table, {{"source", &source}, {"file", &file}, {"name", &name}});
  if (source.empty() == file.empty()) fail("give either source or file");
  if (file.empty()) return from_text(source);
  const Source& glsl = sources_.open_beside_caller(file);
  ProgramPointer& program = known_[{&glsl, 0, ""}];
  if (!program) program = std::make_shared<const graph::Program>(glsl.text, glsl.name);
  return program;
}

ProgramPointer Programs::from_text(std::string_view text) {
  const Source& script = sources_.caller();
  const int line = state_.callers().front().line;
  ProgramPointer& program = known_[{&script, line, std::string(text)}];
  if (!program) {
    state_.reserve(2 * text.size());
    program = std::make_shared<const graph::Program>(locate(text, script, line));
  }
  return program;
}

}  // namespace tripod::script
