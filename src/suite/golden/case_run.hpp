#pragma once

#include <future>

#include "suite/golden/case_renderer.hpp"
#include "suite/golden/run.hpp"

namespace tripod::suite {

/// One case on its way. Constructing it renders; its goldens are then read and compared on the worker threads, while
/// the session is free for the next case.
class CaseRun {
 public:
  CaseRun(Session& session, const Suite& suite, const Case& test, const RunOptions& options);
  CaseRun(const CaseRun&) = delete;
  CaseRun& operator=(const CaseRun&) = delete;
  ~CaseRun();

  /// Waits for the comparison, and uses the session again to explain a change.
  CaseResult finish(bool keep_exhibits);

 private:
  /// The pixels behind one of the result's images. They are let go once their whole frame has passed.
  struct Pixels {
    Image actual;
    std::optional<Image> golden;
  };

  /// Runs a step, and records what it throws.
  void attempt(const std::function<void()>& step);
  void attempt_on_device(const std::function<void()>& step);
  void render();
  void compare_all();
  void compare(ImageResult& image, Pixels& pixels) const;
  void update(ImageResult& image, const Image& actual) const;
  void explain();
  void keep_evidence(ImageResult& image, const Pixels& pixels, bool keep_exhibits) const;
  void record_names(const Names& nodes);

  Session& session_;
  const Suite& suite_;
  const Case& test_;
  const RunOptions& options_;
  CaseRenderer renderer_;
  CaseResult result_;
  std::vector<Pixels> pixels_;
  std::future<void> comparing_;
};

}  // namespace tripod::suite
