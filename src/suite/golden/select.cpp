#include <fnmatch.h>

#include <algorithm>

#include "base/error.hpp"
#include "host/values.hpp"
#include "suite/golden/suite.hpp"

namespace tripod::suite {
namespace {

void mark_matches(const Suite& suite, const std::string& filter, std::vector<bool>& selected) {
  const bool is_a_name = std::ranges::contains(suite.cases, filter, &Case::name);
  bool any = false;
  for (std::size_t i = 0; i < suite.cases.size(); ++i) {
    const std::string& name = suite.cases[i].name;
    if (is_a_name ? name == filter : name.contains(filter) || fnmatch(filter.c_str(), name.c_str(), 0) == 0)
      selected[i] = any = true;
  }
  if (!any) fail("--filter {:?} matches no case of {} (--list names them)", filter, suite.file.string());
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = host::split(text, '/');
  if (parts.size() != 2) fail("expected I/N, such as 1/4");
  const Shard shard{host::parse_count(parts[0], 1), host::parse_count(parts[1], 1)};
  if (shard.index > shard.count) fail("the shards are 1 to {}", shard.count);
  return shard;
}

std::vector<const Case*> select_cases(const Suite& suite, std::span<const std::string> filters, Shard shard) {
  std::vector<bool> selected(suite.cases.size(), filters.empty());
  for (const std::string& filter : filters) mark_matches(suite, filter, selected);
  std::vector<const Case*> cases;
  for (std::size_t i = 0, rank = 0; i < suite.cases.size(); ++i) {
    if (selected[i] && rank++ % shard.count + 1 == shard.index) cases.push_back(&suite.cases[i]);
  }
  return cases;
}

}  // namespace tripod::suite
