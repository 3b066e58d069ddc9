#pragma once

#include "suite/golden/attribution.hpp"
#include "suite/golden/suite.hpp"
#include "tripod/session.hpp"

namespace tripod::suite {

struct SceneNames {
  Names nodes;
  Names materials;
};

/// Everything that one case asks of a session.
class CaseRenderer {
 public:
  /// `flags` are the operator's.
  CaseRenderer(Session& session, const Suite& suite, const Case& test, const Options& flags);

  /// The case's passes, by frame and then in its order. Adds counters, warnings and failed assertions to `result`.
  std::vector<Capture> render(CaseResult& result);
  /// Other passes of the same frames, as numbers.
  Report values_of(const std::string& passes) const;
  SceneNames names() const;

 private:
  Request request_for(const std::string& passes, bool values) const;
  Report capture(const Request& request) const;
  /// With the others that are kept in its form. Counters and coverage are judged on this render.
  Report render_first_pass(CaseResult& result);
  void check_coverage(const Report& report, CaseResult& result) const;
  void check_nan(CaseResult& result) const;
  void check_zfighting(CaseResult& result) const;
  void check_schedule(CaseResult& result) const;

  Session& session_;
  const Case& test_;
  Request request_;
};

/// The names of the passes that are kept as values, or of those that are not, as --pass takes them.
std::string pass_list(const Case& test, bool values);

}  // namespace tripod::suite
