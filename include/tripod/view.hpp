#pragma once

#include "tripod/session.hpp"

namespace tripod {

/// Shows the request's frames in a window, until it is closed or the request's "frames" have run, and writes its
/// "output" if it has one. With "headless" it opens no window, and captures or runs instead.
/// Call it from the main thread. Throws Error if it cannot.
Report view(Session& session, const Request& request, const Observer& observer = {});

}  // namespace tripod
