#pragma once

#include <deque>

#include "host/resources.hpp"

namespace tripod::host {

/// Hashes, encodes and writes pictures on the worker threads, while the device renders the frames that follow.
class CaptureWriter {
 public:
  /// Refuses an output that would be overwritten by a later capture of the run, or that is one of its `inputs`.
  CaptureWriter(const Request& request, const Settings& settings, std::vector<std::filesystem::path> inputs);
  CaptureWriter(const CaptureWriter&) = delete;
  CaptureWriter& operator=(const CaptureWriter&) = delete;
  ~CaptureWriter();

  render::Output::Form form() const { return form_; }

  /// Waits if the encoders are too far behind. The caller's thread helps with the `last` picture.
  void add(const DeviceInfo& device, const std::string& pass, std::uint32_t frame, render::Picture picture, bool last);
  /// Waits for all, and returns them in order.
  std::vector<Capture> finish();

 private:
  std::filesystem::path path_of(const std::string& pass, std::uint32_t frame) const;
  void wait_for_oldest();

  const Request& request_;
  const Settings& settings_;
  std::vector<std::filesystem::path> inputs_;
  render::Output::Form form_;
  std::deque<Capture> captures_;
  std::deque<std::future<void>> pending_;
};

}  // namespace tripod::host
