#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "host/stage.hpp"

// What can be said of a request without a device.
namespace tripod::host {

/// Steps through the frames that the request's last one can depend on, showing each to `visit`.
Moment step_to_last_frame(Stage& stage, Deadline deadline, const std::function<void(const Moment&)>& visit = {});

/// `passes`: the `name`, `description` and `legend` of every view. The request needs no scene.
nlohmann::ordered_json list_passes(const Request& request, Resources& resources);

struct Schedule {
  graph::Frame planned;      ///< The last frame.
  graph::Findings findings;  ///< Of all frames, each once.
};

/// Of the views that the request names; if that is only `final`, of those that its scripts register as well.
Schedule check_schedule(const Request& request, Resources& resources);

/// `passes`, `violations`, `unboundPrevious` and `unreachable`.
nlohmann::ordered_json json_of(const Schedule& schedule);

}  // namespace tripod::host
