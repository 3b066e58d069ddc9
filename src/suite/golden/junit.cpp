
#include "base/format.hpp"
#include "host/json.hpp"
#include "suite/golden/results.hpp"

namespace tripod::suite {
namespace {

/// For content and attributes alike. What XML cannot hold in any form becomes U+FFFD.
std::string escaped(const std::string& text) {
  const std::string utf8 = host::Json::parse(host::dump(text));
  std::string xml;
  for (std::string_view rest = utf8; !rest.empty();) {
    const unsigned char c = rest.front();
    const bool is_noncharacter = rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF");
    if (std::string_view("<>&\"\t\r\n").contains(rest.front())) {
      xml += formatted("&#{};", c);
    } else {
      xml += c < ' ' || is_noncharacter ? "\uFFFD" : rest.substr(0, 1);
    }
    rest.remove_prefix(is_noncharacter ? 3 : 1);
  }
  return xml;
}

std::string test_case(const CaseResult& test, const std::string& suite_name) {
  const std::string opening = formatted(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", suite_name,
                                        escaped(test.name), test.seconds);
  if (test.passed()) return opening + "/>\n";
  const std::vector<std::string> lines = describe(test);
  std::string details;
  for (const std::string& line : lines) details += escaped(line) + '\n';
  return formatted("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", opening,
                   test.error ? "error" : "failure", escaped(lines.front()), details);
}

}  // namespace

std::string to_junit(const SuiteResult& result) {
  const std::string name = escaped(result.file.stem());
  const std::string totals =
      formatted(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", name, result.cases.size(),
                result.count(CaseResult::Status::failed), result.count(CaseResult::Status::error), result.seconds);
  std::string xml =
      formatted("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals);
  for (const CaseResult& test : result.cases) xml += test_case(test, name);
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace tripod::suite
