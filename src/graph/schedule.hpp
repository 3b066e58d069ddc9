#pragma once

#include <set>
#include <string>
#include <vector>

#include "graph/pass.hpp"

namespace tripod::graph {

/// The names of the passes of Kind::builtin.
namespace builtin {
inline constexpr std::string_view opaque = "scene.opaque";
inline constexpr std::string_view buffers = "scene.buffers";  ///< Its outputs are the buffers that something reads.
inline constexpr std::string_view transparent = "scene.transparent";
inline constexpr std::string_view finish = "finish";
}  // namespace builtin

/// What a camera asks of a frame.
struct Selection {
  std::vector<std::uint32_t> channels;  ///< The views wanted; 0 is `final`.
  bool post = true;
  bool air = true;

  bool wants(std::uint32_t channel) const;
  /// An ordinary pass is admitted even without `final`, since a view may read what it produces.
  bool admits(const Pass& pass) const;
};

/// Whether the pass's phase runs passes of its kind.
bool is_reachable(const Pass& pass);

/// The frame as it runs: without what is skipped, unreachable or of no use to the selected views, with the built-in
/// passes, and with `queue` in run order. In their phases the scene's passes come first, and the finish last.
Frame plan(Frame declared, const Selection& selection);

/// The resources whose contents the next frame sees: persistent targets that are written, and whatever is read
/// before this frame writes it. Every other target starts a frame at its `clear` value.
std::set<std::string> carried_resources(const Frame& planned);
bool has_history(const Frame& planned);

/// For each entry of the queue, whether it must wait for all the work before it, cameras and dispatches included.
std::vector<bool> barriers(const Frame& planned);

/// Where a pass sits in the frame.
struct Position {
  std::string name;
  Phase phase = Phase::after_lighting;
  double order = 0;
};

/// A slot that reads a resource which a later pass writes.
struct Violation {
  Position reader;
  std::string slot;
  std::string resource;
  Position writer;
  std::string message;
};

/// A `readsPrevious` entry that names no slot of its pass.
struct UnboundPrevious {
  std::string pass;
  std::string slot;
  std::string message;
};

/// A pass at a phase that does not run its kind.
struct Unreachable {
  Position pass;
  Kind kind = Kind::geometry;
  std::string message;
};

struct Findings {
  std::vector<Violation> violations;
  std::vector<UnboundPrevious> unbound_previous;
  std::vector<Unreachable> unreachable;

  bool empty() const { return violations.empty() && unbound_previous.empty() && unreachable.empty(); }
  std::vector<std::string> messages() const;
};

/// Checks the passes that the selection runs. A read is no violation if its slot is in `reads_previous`, or if the
/// later writer depends, directly or through other passes, on what the reader produces.
Findings check(const Frame& declared, const Selection& selection);
/// The same, for a caller that has the plan.
Findings check(const Frame& declared, const Frame& planned, const Selection& selection);

/// One JSON object: `passes`, `violations`, `unboundPrevious` and `unreachable`.
std::string to_json(const Frame& planned, const Findings& findings);
/// A Graphviz digraph of the passes and resources, with violations in red.
std::string to_dot(const Frame& planned, const Findings& findings);

}  // namespace tripod::graph
