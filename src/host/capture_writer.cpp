#include "host/capture_writer.hpp"

#include <algorithm>

#include "base/background.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "host/provenance.hpp"
#include "image/pixel_hash.hpp"

namespace tripod::host {
namespace {

using Form = render::Output::Form;

/// The most that pictures waiting for an encoder may hold.
constexpr std::size_t queued_bytes = 512 << 20;

Form form_of(const Settings& settings) {
  if (settings.output.empty()) return settings.values ? Form::values : Form::picture;
  const ImageFormat format = image_format_of(settings.output);
  if (format == ImageFormat::hdr || format == ImageFormat::ktx2)
    fail("{}: cannot write this format; use .png, .jpg, .webp, .exr or .npy", settings.output);
  return format == ImageFormat::exr || format == ImageFormat::npy ? Form::values : Form::picture;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

Image copy_of(const ImageView& view) { return {view.shape, {view.data.begin(), view.data.end()}}; }

/// OpenEXR's colour is premultiplied by convention.
Image premultiplied(const ImageView& straight) {
  Image image = copy_of(straight);
  for (glm::vec4& pixel : image.samples<glm::vec4>()) pixel *= glm::vec4(glm::vec3(pixel.a), 1);
  return image;
}

void store(Capture& capture, const ImageView& pixels, const ImageMetadata& provenance) {
  capture.hash = image::pixel_hash(pixels).hex();
  if (capture.path.empty()) {
    capture.image = copy_of(pixels);
    capture.image.metadata = provenance;
  } else if (capture.pass == "final" && image_format_of(capture.path) == ImageFormat::exr) {
    save_image(capture.path, premultiplied(pixels), provenance);
  } else {
    save_image(capture.path, pixels, provenance);
  }
}

}  // namespace

CaptureWriter::CaptureWriter(const Request& request, const Settings& settings,
                             std::vector<std::filesystem::path> inputs)
    : request_(request), settings_(settings), inputs_(std::move(inputs)), form_(form_of(settings)) {
  if (settings.output.empty()) return;
  if (settings.passes.size() > 1 && !settings.output.contains("{pass}")) {
    fail("{}: {} passes would overwrite each other; put {{pass}} in the path", settings.output, settings.passes.size());
  }
  if (settings.strip.count() > 1 && !settings.output.contains("{frame}")) {
    fail("{}: {} frames would overwrite each other; put {{frame}} in the path", settings.output,
         settings.strip.count());
  }
}

CaptureWriter::~CaptureWriter() {
  for (const std::future<void>& job : pending_) job.wait();
}

std::filesystem::path CaptureWriter::path_of(const std::string& pass, std::uint32_t frame) const {
  std::string path = settings_.output, name = pass;
  std::ranges::replace(name, '/', '_');
  replace_all(path, "{frame}", std::format("{:04}", frame));
  replace_all(path, "{pass}", name);
  std::error_code absent;
  const auto is_output = [&](const std::filesystem::path& input) {
    return std::filesystem::equivalent(input, path, absent);
  };
  if (std::filesystem::exists(path, absent) && std::ranges::any_of(inputs_, is_output)) {
    fail("{}: the scene is made from this file, so it will not be overwritten", path);
  }
  return path;
}

void CaptureWriter::wait_for_oldest() {
  std::future<void> oldest = std::move(pending_.front());
  pending_.pop_front();
  oldest.get();
}

void CaptureWriter::add(const DeviceInfo& device, const std::string& pass, std::uint32_t frame, render::Picture picture,
                        bool last) {
  Capture& capture = captures_.emplace_back(
      Capture{.pass = pass,
              .frame = frame,
              .coverage = static_cast<double>(picture.covered_pixels) / picture.shape.pixel_count(),
              .path = path_of(pass, frame)});
  const std::size_t most_pending = std::clamp<std::size_t>(queued_bytes / picture.pixels.size(), 1, worker_count() + 1);
  auto job = [&capture, picture = std::move(picture),
              provenance = record_provenance(request_, settings_, device, capture)] {
    store(capture, picture.view(), provenance);
  };
  if (last) return job();
  pending_.push_back(run_in_background(std::move(job)));
  while (pending_.size() > most_pending) wait_for_oldest();
}

std::vector<Capture> CaptureWriter::finish() {
  while (!pending_.empty()) wait_for_oldest();
  return {std::make_move_iterator(captures_.begin()), std::make_move_iterator(captures_.end())};
}

}  // namespace tripod::host
