#pragma once

#include "script/meshes.hpp"
#include "script/registry.hpp"

namespace tripod::script {

/// Turns the table given to ctx.enqueue or compute.dispatch into a Pass, with the defaults filled in.
class PassReader {
 public:
  PassReader(Registry& registry, Programs& programs) : registry_(registry), programs_(programs), fields_(fields()) {}
  PassReader(const PassReader&) = delete;
  PassReader& operator=(const PassReader&) = delete;

  graph::Pass read(const Value& table, graph::Kind default_kind);
  /// Only looks for misspelt fields.
  void check_names(const Value& table) { script::check_names(table, fields_); }

 private:
  Fields fields();
  Setter resources(std::map<std::string, std::string>& slots);
  void read_parameters(const Value& table);
  void read_counters(const Value& table);
  void claim_name(std::string_view name);
  void apply_defaults(const Value& table);
  void read_program(const Value& table);
  void read_shapes(const Value& table);
  void read_outputs(const Value& table);

  Registry& registry_;
  Programs& programs_;
  graph::Pass pass_;
  MeshArrays arrays_;
  std::set<std::string_view> shader_names_;
  Fields fields_;  ///< They fill the three above.
};

}  // namespace tripod::script
