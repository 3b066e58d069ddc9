// What a frame loop does only for a window.
#include "base/error.hpp"
#include "host/frame_loop.hpp"
#include "host/studio.hpp"

namespace tripod::host {

void FrameLoop::prepare_to_view() {
  if (settings_.passes.size() > 1) fail("--pass: a window shows one view at a time; [ and ] step through them");
  report_.profile = name_of(settings_.profile);
  // A scene script's count of frames is for captures; only the caller's closes a window.
  if (resolve_settings(request_).open_ended) {
    report_.frames = UINT32_MAX;
    strip_ = {UINT32_MAX, UINT32_MAX};
  }
  if (settings_.output.empty()) {
    if (settings_.has_strip || settings_.sheet) fail("say where to write the pictures, with -o");
    return;
  }
  if (writer_.emplace(request_, settings_, stage_.files(), observer_).form() != render::Output::Form::picture)
    fail("{}: a window saves what it shows, as .png, .jpg or .webp; a capture writes values", settings_.output);
}

void FrameLoop::finish_viewing() {
  const bool pictures_left = next_wanted(next_).has_value() || strip_.first >= report_.frames;
  report_.frames = next_;
  if (!writer_ || !pictures_left) return;
  if (!has_picture() || settings_.has_strip) {
    writer_->finish();
    fail("{}: the window was closed after {} frames, before all that were to be saved", settings_.output, next_);
  }
  fetch_shown();
  warn_if_unsettled(moment_.frame, shown_);
  take_pictures(moment_.frame, {""}, shown_);
}

bool FrameLoop::hold() {
  tick_ = Clock::now();
  check_deadline();
  return record_unfinished();
}

void FrameLoop::amend(const Request& request) {
  stage_.amend(request);
  request_ = request;
}

void FrameLoop::repaint() { repaint(stage_.restage(moment_)); }

void FrameLoop::repaint(Moment moment) {
  // History is of other cameras and sizes, and a frame that failed may have left work behind.
  record_unfinished();
  engine().renderer.restart();
  shown_ = draw(moment, graph::plan(moment.declared, stage_.selection()), form_for(false));
  engine().renderer.complete(shown_);
  measured_ = {.counters = shown_.counters, .timings = shown_.timings};
  moment_ = std::move(moment);
  report_.camera = camera_report(moment_.view, settings_.size);
  count({{"readbacks", shown_.counters["readbacks"]}});
}

void FrameLoop::reload() {
  record_unfinished();
  Stage other(request_, resources_, deadline_);
  Moment moment = other.catch_up(stage_, moment_);
  // The writer and the instruments refer to `stage_`, so the new one takes its place.
  std::swap(stage_, other);
  std::unique_ptr<FrameSource> old_source = std::move(source_);
  try {
    source_ = std::make_unique<Studio>(stage_, resources_, deadline_);
    repaint(std::move(moment));
  } catch (...) {
    std::swap(stage_, other);
    source_ = std::move(old_source);
    throw;
  }
  for (const std::string& message : stage_.scene().warnings) warn(message);
}

void FrameLoop::fetch_shown() {
  render::Counters counters;
  fetch(shown_.pictures, counters);
  count(counters);
}

void FrameLoop::screenshot(const std::filesystem::path& path) {
  fetch_shown();
  Settings one_picture = settings_;
  one_picture.output = path.string();
  one_picture.strip = {};
  one_picture.sheet = false;
  const Observer nobody;
  CaptureWriter writer(request_, one_picture, stage_.files(), nobody);
  writer.add(report_.device, {.pass = settings_.passes.front(), .frame = moment_.frame}, shown_.pictures.front(), true);
  report_.captures.append_range(writer.finish());
}

}  // namespace tripod::host
