#include "suite/golden/case_run.hpp"

#include <algorithm>
#include <chrono>
#include <ranges>

#include "base/background.hpp"
#include "base/confinement.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "suite/golden/exhibit.hpp"
#include "suite/golden/golden_files.hpp"
#include "suite/golden/reproduce.hpp"

namespace tripod::suite {
namespace {

namespace fs = std::filesystem;
using Status = ImageResult::Status;

bool was_measured(const ImageResult& image) { return image.diff && image.diff->comparison.same_size; }
bool needs_explaining(const ImageResult& image) { return image.status == Status::changed && was_measured(image); }

const Image& image_of(const Report& report, std::string_view pass, std::uint32_t frame) {
  const auto is_it = [&](const Capture& capture) { return capture.pass == pass && capture.frame == frame; };
  const Image& image = std::ranges::find_if(report.captures, is_it)->image;
  if (image.shape.type != SampleType::u32) fail("the view \"{}\" was replaced by one that holds no ids", pass);
  return image;
}

}  // namespace

CaseRun::CaseRun(Session& session, const Suite& suite, const Case& test, const RunOptions& options)
    : session_(session),
      suite_(suite),
      test_(test),
      options_(options),
      renderer_(session, suite, test, options.flags),
      result_{.name = test.name,
              .command = test_command(suite, test, options),
              .capture_command = capture_command(suite, test, options)} {
  attempt_on_device([this] { render(); });
  if (!result_.images.empty()) comparing_ = run_in_background([this] { attempt([this] { compare_all(); }); });
}

CaseRun::~CaseRun() {
  if (comparing_.valid()) comparing_.wait();
}

void CaseRun::attempt(const std::function<void()>& step) {
  const auto start = std::chrono::steady_clock::now();
  try {
    step();
  } catch (const Error& error) {
    result_.error = error;
  } catch (const std::exception& error) {
    result_.error.emplace(ErrorCode::bad_input, error.what());
  }
  result_.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void CaseRun::attempt_on_device(const std::function<void()>& step) {
  attempt(step);
  // The validation layers never forget an error, and the next case must not inherit it.
  if (result_.error && result_.error->code() == ErrorCode::check_failed) session_ = Session();
}

void CaseRun::render() {
  std::vector<Capture> captures = renderer_.render(result_);
  if (!test_.has_goldens) return;
  const bool writes_ids = options_.update && std::ranges::contains(test_.passes, "id", &KeptPass::name);
  const Names nodes = writes_ids ? renderer_.names().nodes : Names();
  for (Capture& capture : captures) {
    const KeptPass& pass = *std::ranges::find(test_.passes, capture.pass, &KeptPass::name);
    result_.images.push_back({.pass = capture.pass,
                              .frame = capture.frame,
                              .hash = capture.hash,
                              .golden = suite_.goldens / golden_name(test_, pass, capture.frame)});
    pixels_.push_back({std::move(capture.image)});
  }
  if (writes_ids) record_names(nodes);
}

void CaseRun::record_names(const Names& nodes) {
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    if (result_.images[i].pass == "id") record_node_names(pixels_[i].actual, nodes);
  }
}

void CaseRun::compare(ImageResult& image, Pixels& pixels) const {
  check_reachable(image.golden);
  if (std::error_code absent; !fs::exists(image.golden, absent) && !absent) {
    image.status = Status::missing;
    image.problem = formatted("missing {} ({})", image.golden.string(),
                              options_.update ? "not written, since the case fails" : "--update writes it");
    return;
  }
  try {
    pixels.golden = load_image(image.golden);
  } catch (const Error& error) {
    image.status = Status::unreadable;
    image.problem = error.what();
    return;
  }
  image.diff = diff_images(*pixels.golden, pixels.actual, test_.criteria, false);
  if (!image.diff->comparison.passed()) image.status = Status::changed;
}

void CaseRun::update(ImageResult& image, const Image& actual) const {
  if (!image.failed() || !options_.update || !result_.failures.empty()) return;
  save_image(image.golden, actual, actual.metadata);
  image.status = image.status == Status::missing ? Status::created : Status::updated;
  image.problem.clear();
}

void CaseRun::compare_all() {
  parallel_ranges(pixels_.size(), test_.passes.size(), [this](std::size_t begin, std::size_t end) {
    const std::span images = std::span(result_.images).subspan(begin, end - begin);
    const std::span pixels = std::span(pixels_).subspan(begin, end - begin);
    parallel_for(images.size(), [&](std::size_t i) {
      compare(images[i], pixels[i]);
      update(images[i], pixels[i].actual);
    });
    if (std::ranges::none_of(images, &ImageResult::failed)) {
      for (Pixels& unneeded : pixels) unneeded = {};
    }
  });
}

void CaseRun::explain() {
  std::map<std::uint32_t, std::vector<ComparedPass>> frames;
  for (auto [image, pixels] : std::views::zip(result_.images, pixels_)) {
    if (!was_measured(image) || !pixels.golden) continue;
    image.diff = diff_images(*pixels.golden, pixels.actual, test_.criteria, true);
    frames[image.frame].push_back({image.pass, *pixels.golden, *image.diff});
  }
  const Report ids = renderer_.values_of("id,material_id");
  const SceneNames names = renderer_.names();
  record_names(names.nodes);
  for (auto [image, pixels] : std::views::zip(result_.images, pixels_)) {
    if (!needs_explaining(image)) continue;
    const Identities now{image_of(ids, "id", image.frame), image_of(ids, "material_id", image.frame), names.nodes,
                         names.materials};
    image.attribution = attribute({image.pass, *pixels.golden, *image.diff}, frames[image.frame], now);
  }
}

void CaseRun::keep_evidence(ImageResult& image, const Pixels& pixels, bool keep_exhibits) const {
  const Image deltas = image.diff ? std::move(image.diff->comparison.deltas) : Image();
  const fs::path name = image.golden.filename();
  const fs::path actual_path = options_.output / "actual" / name,
                 heat_path = options_.output / "diff" / heat_map_name(name);
  const bool writes = !options_.output.empty();
  if (writes) {
    // An earlier run's files would pass for this one's.
    for (const fs::path& stale : {actual_path, heat_path}) {
      check_reachable(stale.parent_path());
      fs::remove(stale);
    }
  }
  if (!image.failed() || (!writes && !keep_exhibits)) return;

  const Image& reference = pixels.golden ? *pixels.golden : pixels.actual;
  const auto heat =
      deltas.data.empty() ? std::nullopt : std::optional(heat_map(picture_of(pixels.actual, reference), deltas));
  if (writes) save_image(image.actual = actual_path, pixels.actual, pixels.actual.metadata);
  if (writes && heat) save_image(image.heat_map = heat_path, *heat);
  if (!keep_exhibits) return;
  image.exhibits["actual"] = exhibit_of(pixels.actual, reference);
  if (pixels.golden) image.exhibits["golden"] = exhibit_of(*pixels.golden, reference);
  if (heat) image.exhibits["heat"] = exhibit_of(*heat, *heat);
}

CaseResult CaseRun::finish(bool keep_exhibits) {
  if (comparing_.valid()) comparing_.get();
  if (!result_.error && std::ranges::any_of(result_.images, needs_explaining)) attempt_on_device([this] { explain(); });
  attempt([&] {
    parallel_for(pixels_.size(), [&](std::size_t i) { keep_evidence(result_.images[i], pixels_[i], keep_exhibits); });
  });
  // After an error, an image that was never compared must not pass for one that matched.
  std::erase_if(result_.images,
                [](const ImageResult& image) { return image.status == Status::matched && !image.diff; });
  return std::move(result_);
}

}  // namespace tripod::suite
