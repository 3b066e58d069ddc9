#include "render/passes/lighting_chain.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/format.hpp"
#include "render/passes/bindings.hpp"

namespace tripod::render {
namespace {

bool is_word(unsigned char c) { return std::isalnum(c) || c == '_'; }

/// A word or one sign, and what surrounds it.
struct Token {
  std::string_view text, before, after;
  bool at_file_scope = false;  ///< Outside all brackets and directives.
  bool in_struct = false;
};

/// The length of the space or comment that the text starts with, or 0.
std::size_t blank_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("\\\n")) return 2;
  if (text.starts_with("\\\r\n")) return 3;
  return std::isspace(static_cast<unsigned char>(text[0])) ? 1 : 0;
}

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  int depth = 0;
  bool in_directive = false, in_struct = false;
  while (!source.empty()) {
    in_directive = source[0] == '#' || (in_directive && source[0] != '\n');
    if (const std::size_t blank = blank_length(source); blank > 0) {
      source.remove_prefix(blank);
      continue;
    }
    const std::string_view text =
        source.substr(0, std::max<std::size_t>(std::ranges::find_if_not(source, is_word) - source.begin(), 1));
    source.remove_prefix(text.size());
    if (!in_directive) depth += std::string_view("([{").contains(text) - std::string_view(")]}").contains(text);
    in_struct = text == "struct" || (in_struct && text != "}");
    if (!tokens.empty()) tokens.back().after = text;
    tokens.push_back({.text = text,
                      .before = tokens.empty() ? "" : tokens.back().text,
                      .at_file_scope = depth == 0 && !in_directive,
                      .in_struct = in_struct && depth > 0});
  }
  return tokens;
}

bool is_one_of(std::string_view sign, std::string_view signs) { return !sign.empty() && signs.contains(sign); }

bool declares(const Token& token) {
  if (!is_word(token.text[0]) || token.before.empty()) return false;
  if (token.before == "define") return true;
  const bool follows_type = is_word(token.before[0]) || is_one_of(token.before, "],}");
  // In `float[3] name`, the word before the bracket is the type.
  const bool is_array_type = token.after == "[" && (token.before == "const" || token.before == "}");
  return token.at_file_scope && follows_type && is_one_of(token.after, "(=;[,{") && !is_array_type;
}

bool is_field(const Token& token) {
  return token.before == "." || (token.in_struct && token.before != "[" && is_one_of(token.after, ";,["));
}

template <class Value>
void rename_slots(std::map<std::string, Value>& slots, const std::string& suffix, std::set<std::string>& names) {
  for (auto& [name, value] : std::exchange(slots, {})) {
    names.insert(name);
    slots.emplace(name + suffix, std::move(value));
  }
}

std::string with_suffix(std::string_view source, std::set<std::string> names, const std::string& suffix) {
  const std::vector<Token> tokens = tokens_of(source);
  for (const Token& token : tokens | std::views::filter(declares)) names.emplace(token.text);
  std::string renamed;
  const char* copied = source.data();
  for (const Token& token : tokens) {
    if (is_field(token) || !names.contains(std::string(token.text))) continue;
    renamed.append(copied, token.text.end()).append(suffix);
    copied = token.text.end();
  }
  return renamed.append(copied, source.end());
}

/// Every frame asks for the same few programs, and reading one costs more than the device takes to run it.
const std::string& remembered_with_suffix(const std::string& source, const std::set<std::string>& names,
                                          const std::string& suffix) {
  thread_local std::map<std::tuple<std::string, std::set<std::string>, std::string>, std::string, std::less<>> known;
  const auto key = std::tie(source, names, suffix);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (known.size() >= 64) known.clear();
  return known[key] = with_suffix(source, names, suffix);
}

/// GLSL has no namespaces, so the pass's slots, parameters and file-scope names all take the suffix.
graph::Pass with_own_names(graph::Pass pass, const std::string& suffix) {
  std::set<std::string> names;
  rename_slots(pass.inputs, suffix, names);
  rename_slots(pass.parameters, suffix, names);
  rename_slots(pass.counters, suffix, names);
  const auto& [source, file, line] = *pass.program;
  pass.program = std::make_shared<graph::Program>(remembered_with_suffix(source, names, suffix), file, line);
  return pass;
}

}  // namespace

graph::Pass chain_lighting(std::span<const graph::Pass* const> passes) {
  graph::Pass chain{.kind = graph::Kind::lighting};
  std::string source, calls;
  for (const auto [index, given] : std::views::enumerate(passes)) {
    const std::string suffix = formatted("_of_pass{}", index);
    graph::Pass pass = with_own_names(*given, suffix);
    if (!mentions(*pass.program, "lighting" + suffix)) {
      fail("pass \"{}\": {}:{}: the GLSL must define `void lighting(Surface s, inout Indirect light)`", pass.name,
           pass.program->file, pass.program->line);
    }
    chain.inputs.merge(pass.inputs);
    chain.parameters.merge(pass.parameters);
    chain.counters.merge(pass.counters);
    chain.traces_rays |= pass.traces_rays;
    source += located(*pass.program);
    calls += formatted("lighting{}(s, light); ", suffix);
  }
  source += formatted("void tripod_lighting(Surface s, inout Indirect light) {{ {}}}", calls);
  chain.program = std::make_shared<graph::Program>(std::move(source), "lighting");
  return chain;
}

}  // namespace tripod::render
