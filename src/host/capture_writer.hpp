#pragma once

#include <deque>

#include "host/output_paths.hpp"
#include "host/resources.hpp"
#include "image/contact_sheet.hpp"
#include "tripod/session.hpp"

namespace tripod::host {

/// Hashes, encodes and writes pictures on the worker threads, while the device renders the frames that follow.
class CaptureWriter {
 public:
  /// Refuses an output that would be overwritten by a later capture of the run, or that is one of its `inputs`.
  CaptureWriter(const Request& request, const Settings& settings, std::vector<std::filesystem::path> inputs,
                const Observer& observer);
  CaptureWriter(const CaptureWriter&) = delete;
  CaptureWriter& operator=(const CaptureWriter&) = delete;
  ~CaptureWriter();

  render::Output::Form form() const { return form_; }

  /// `capture` gives the pass, frame and name. Waits if the encoders are too far behind. The caller's thread helps
  /// with the `last` picture.
  void add(const DeviceInfo& device, Capture capture, render::Picture picture, bool last);
  /// Waits for all, and returns them in order.
  std::vector<Capture> finish();

 private:
  struct Job {
    Capture capture;
    Image thumbnail;               ///< For a sheet.
    std::vector<std::byte> still;  ///< For an animation.
    std::future<void> done;
  };

  void store(Job& job, const ImageView& pixels, const ImageMetadata& provenance) const;
  void retire_oldest();

  const Request& request_;
  const Settings& settings_;
  const Observer& observer_;
  render::Output::Form form_;
  OutputPaths paths_;
  std::map<std::string, render::Picture> neighbours_;  ///< The strip's latest frame, by pass.
  std::deque<Job> jobs_;
  std::vector<Capture> captures_;
  std::vector<image::SheetEntry> sheet_;
  std::map<std::filesystem::path, std::vector<std::vector<std::byte>>> animations_;
};

}  // namespace tripod::host
