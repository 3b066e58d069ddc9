#include "host/capture_writer.hpp"

#include <algorithm>

#include "base/background.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "host/provenance.hpp"
#include "image/pixel_hash.hpp"
#include "image/statistics.hpp"
#include "image/webp_animation.hpp"

namespace tripod::host {
namespace {

using Form = render::Output::Form;

/// The most that pictures waiting for an encoder may hold.
constexpr std::size_t queued_bytes = 512 << 20;
constexpr std::size_t most_on_a_sheet = 900;

Form form_of(const Settings& settings) {
  if (settings.output.empty()) return settings.values ? Form::values : Form::picture;
  const ImageFormat format = image_format_of(settings.output);
  if (format == ImageFormat::hdr || format == ImageFormat::ktx2)
    fail("{}: cannot write this format; use .png, .jpg, .webp, .exr or .npy", settings.output);
  return format == ImageFormat::exr || format == ImageFormat::npy ? Form::values : Form::picture;
}

void check_sheet_holds(std::size_t pictures) {
  if (pictures > most_on_a_sheet)
    fail("--sheet holds up to {} pictures, not {}; give the strip a /STRIDE", most_on_a_sheet, pictures);
}

Image copy_of(const ImageView& view) { return {view.shape, {view.data.begin(), view.data.end()}}; }

/// OpenEXR's colour is premultiplied by convention.
Image premultiplied(const ImageView& straight) {
  Image image = copy_of(straight);
  for (glm::vec4& pixel : image.samples<glm::vec4>()) pixel *= glm::vec4(glm::vec3(pixel.a), 1);
  return image;
}

FrameChange change_between(const ImageView& before, const ImageView& after) {
  const image::FrameChange change = image::frame_change(before, after);
  return {change.mean, change.worst_tile, {change.worst_tile_box.x, change.worst_tile_box.y}};
}

std::string label_of(const Capture& capture, const Settings& settings) {
  if (!capture.name.empty()) return formatted("{}, frame {}: {}", capture.pass, capture.frame, capture.name);
  return settings.frames > 1 ? formatted("{}, frame {}", capture.pass, capture.frame) : capture.pass;
}

}  // namespace

CaptureWriter::CaptureWriter(const Request& request, const Settings& settings,
                             std::vector<std::filesystem::path> inputs, const Observer& observer)
    : request_(request),
      settings_(settings),
      observer_(observer),
      form_(form_of(settings)),
      paths_(settings, std::move(inputs)) {
  if (!settings.sheet) return;
  if (settings.output.empty() || form_ != Form::picture) fail("--sheet is for eyes: write it to a .png, .jpg or .webp");
  check_sheet_holds(settings.strip.count() * settings.passes.size());
}

CaptureWriter::~CaptureWriter() {
  for (const Job& job : jobs_) {
    if (job.done.valid()) job.done.wait();
  }
}

void CaptureWriter::store(Job& job, const ImageView& pixels, const ImageMetadata& provenance) const {
  Capture& capture = job.capture;
  capture.hash = image::pixel_hash(pixels).hex();
  if (settings_.sheet) {
    job.thumbnail = image::thumbnail(pixels);
  } else if (paths_.animates() && capture.name.empty()) {
    job.still = encode_image(pixels, ImageFormat::webp);
  } else if (capture.path.empty()) {
    capture.image = copy_of(pixels);
    capture.image.metadata = provenance;
  } else if (capture.pass == "final" && image_format_of(capture.path) == ImageFormat::exr) {
    save_image(capture.path, premultiplied(pixels), provenance);
  } else {
    save_image(capture.path, pixels, provenance);
  }
}

void CaptureWriter::retire_oldest() {
  if (jobs_.front().done.valid()) jobs_.front().done.get();
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  if (settings_.sheet) sheet_.push_back({std::move(job.thumbnail), label_of(job.capture, settings_)});
  check_sheet_holds(sheet_.size());
  if (!job.still.empty()) animations_[job.capture.path].push_back(std::move(job.still));
  if (!observer_.capture) return captures_.push_back(std::move(job.capture));
  Image pixels = std::exchange(job.capture.image, {});
  captures_.push_back(job.capture);
  job.capture.image = std::move(pixels);
  observer_.capture(std::move(job.capture));
}

void CaptureWriter::add(const DeviceInfo& device, Capture capture, render::Picture picture, bool last) {
  capture.coverage = static_cast<double>(picture.covered_pixels) / static_cast<double>(picture.shape.pixel_count());
  capture.path = paths_.path_of(capture);
  render::Picture before;
  if (capture.name.empty() && settings_.strip.count() > 1) before = std::exchange(neighbours_[capture.pass], picture);
  const std::size_t most_pending = std::clamp<std::size_t>(queued_bytes / picture.pixels.size(), 1, worker_count() + 1);
  Job& job = jobs_.emplace_back(Job{.capture = std::move(capture)});
  auto work = [this, &job, picture = std::move(picture), before = std::move(before),
               provenance = record_provenance(request_, settings_, device, job.capture)] {
    if (!before.pixels.empty()) job.capture.change = change_between(before.view(), picture.view());
    store(job, picture.view(), provenance);
  };
  if (last) return work();
  job.done = run_in_background(std::move(work));
  while (jobs_.size() > most_pending) retire_oldest();
}

std::vector<Capture> CaptureWriter::finish() {
  while (!jobs_.empty()) retire_oldest();
  if (!sheet_.empty()) {
    const bool row_a_frame =
        settings_.passes.size() > 1 && sheet_.size() > settings_.passes.size() && settings_.strip.count() <= 16;
    save_image(captures_.front().path, image::contact_sheet(sheet_, row_a_frame ? settings_.passes.size() : 0));
  }
  for (const auto& [path, stills] : animations_)
    write_file(path, image::animate_webp(stills, settings_.step * settings_.strip.stride));
  return std::move(captures_);
}

}  // namespace tripod::host
