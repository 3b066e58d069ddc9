#pragma once

#include <set>

#include "host/stage.hpp"

namespace tripod::host {

/// Knows a run's counters, who counts each and what it means, and keeps their totals.
class Ledger {
 public:
  /// Without a device, what it would have counted has no value.
  Ledger(const Stage& stage, bool has_device, bool has_window);

  /// Scripts go on declaring counters as they run; this takes the whole list each time.
  void declare(const std::vector<script::Counter>& counters);
  /// Adds what one frame counted, and returns that frame's value of every counter that frames add to.
  CounterValues add_frame(const render::Counters& counted);

  /// Refuses an assertion on a counter that there is not.
  void check_names(std::span<const Assertion> assertions) const;
  /// Fills in the report's counters, and its failure if an assertion does not hold.
  void close(std::span<const Assertion> assertions, Report& report) const;

 private:
  void add(const std::string& name, std::string_view source, std::string_view description);

  bool has_device_;
  std::set<std::string> script_counters_;
  std::map<std::string, CounterInfo> info_;
  CounterValues blank_frame_;
  CounterValues totals_;
};

}  // namespace tripod::host
