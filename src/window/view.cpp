#include "tripod/view.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "window/viewer.hpp"

namespace tripod {

Report view(Session& session, const Request& request, const Observer& observer) {
  const host::Settings settings = host::resolve_settings(request);
  if (settings.headless) {
    const bool captures = !settings.output.empty() || settings.has_strip || settings.sheet;
    if (captures && settings.output.empty() && !observer.capture) fail("say where to write the pictures, with -o");
    return captures ? session.capture(request, observer) : session.run(request, observer);
  }
  if (settings.backends.front() == host::Backend::null) fail("the null backend has no device to fill a window with");
  if (settings.auto_frames) fail("--frames auto is for a capture; give a number, or leave it out");
  if (settings.headless_surface && settings.open_ended) fail("nobody can close a headless surface; give --frames");
  if (settings.headless_surface && settings.paused) fail("nobody can resume a headless surface; leave --paused out");

  const std::shared_ptr<void> workers = limit_workers(settings.workers);
  gpu::loader();
  const std::unique_ptr<window::Display> display =
      settings.headless_surface ? window::headless_display()
      : request.painter         ? window::desktop_display("--headless -o shot.png needs none")
                                : window::desktop_display("`tripod capture SCENE -o shot.png` needs none");
  session.resources().open_engine(settings, {.graphics = bool(request.painter), .surface = display->extension()});
  return window::Viewer(request, settings, session.resources(), *display, observer).run();
}

}  // namespace tripod
