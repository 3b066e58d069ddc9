#include "host/trace.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <ranges>

#include "base/error.hpp"
#include "base/file.hpp"
#include "host/json.hpp"

namespace tripod::host {
namespace {

class GrowingFile {
 public:
  explicit GrowingFile(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }

  void append(std::string_view text) {
    if (!stream_.is_open()) replace("");
    if (!(stream_ << text << std::flush)) fail("{}: cannot write: {}", path_.string(), std::strerror(errno));
  }
  void replace(std::string_view text) {
    write_file(path_, std::as_bytes(std::span(text)));
    stream_ = std::ofstream(path_, std::ios::app | std::ios::binary);
  }

 private:
  std::filesystem::path path_;
  std::ofstream stream_;
};

using Fields = std::vector<std::pair<std::string, std::optional<std::string>>>;

/// Numbers as text, by column.
Fields fields_of(const TraceRow& row) {
  Fields fields;
  const auto add = [&](std::string name, const auto& number) {
    fields.emplace_back(std::move(name), formatted("{}", number));
  };
  add("frame", row.frame);
  add("time", row.time);
  for (const int i : {0, 1, 2}) add(std::string("eye_") + "xyz"[i], row.camera.eye.at(i));
  for (const int i : {0, 1, 2}) add(std::string("forward_") + "xyz"[i], row.camera.forward.at(i));
  if (row.exposure) add("exposure", *row.exposure);
  if (row.timed) {
    add("wall_ms", row.wall_ms);
    add("gpu_ms",
        std::ranges::fold_left(row.timings | std::views::transform(&gpu::Timing::duration_ms), 0.0, std::plus()));
    if (row.timings.empty()) fields.back().second.reset();
  }
  const auto own = static_cast<std::ptrdiff_t>(fields.size());
  for (const auto& [name, value] : row.counters) {
    const bool taken = std::ranges::contains(fields | std::views::take(own) | std::views::keys, name);
    fields.emplace_back(taken ? "counter:" + name : name,
                        value.transform([](std::uint64_t n) { return std::to_string(n); }));
  }
  return fields;
}

class JsonLines final : public Trace {
 public:
  explicit JsonLines(const std::filesystem::path& path) : file_(path) {}

  void add(const TraceRow& row) override {
    std::string line;
    for (const auto& [name, value] : fields_of(row))
      line += (line.empty() ? '{' : ',') + dump(name) + ':' + value.value_or("null");
    file_.append(line + "}\n");
  }

 private:
  GrowingFile file_;
};

/// Names need no quoting, and none can start a spreadsheet's formula: scripts are held to letters, digits, `_`, and
/// `-` or `.` after the first.
class Csv final : public Trace {
 public:
  explicit Csv(const std::filesystem::path& path) : file_(path) {}

  void add(const TraceRow& row) override {
    const std::size_t columns_before = columns_.size();
    std::vector<std::string> cells(columns_before);
    for (auto& [name, value] : fields_of(row)) {
      const std::size_t column = columns_.try_emplace(name, columns_.size()).first->second;
      cells.resize(columns_.size());
      cells[column] = value.value_or("");
    }
    if (columns_.size() > columns_before) write_header(columns_before);
    file_.append(line_of(cells));
  }

 private:
  static std::string line_of(const std::vector<std::string>& cells) {
    return (cells | std::views::join_with(',') | std::ranges::to<std::string>()) + '\n';
  }

  /// A counter that a script declares late is a new column, empty in the rows already written.
  void write_header(std::size_t columns_before) {
    std::vector<std::string> names(columns_.size());
    for (const auto& [name, column] : columns_) names[column] = name;
    std::string text = line_of(names);
    std::ifstream written;
    if (columns_before > 0) written.open(file_.path());
    std::string line;
    for (std::getline(written, line); std::getline(written, line);)
      text += line + std::string(names.size() - columns_before, ',') + '\n';
    file_.replace(text);
  }

  GrowingFile file_;
  std::map<std::string, std::size_t> columns_;
};

/// The Trace Event Format, in microseconds of the device's clock.
class Timeline final : public Trace {
 public:
  explicit Timeline(const std::filesystem::path& path) : file_(path) {}

  void add(const TraceRow& row) override {
    if (!std::exchange(started_, true))
      file_.append(R"({"traceEvents":[{"ph":"M","name":"thread_name","pid":1,"tid":1,"args":{"name":"device"}})");
    std::string events;
    for (const gpu::Timing& timing : row.timings) {
      if (!origin_ms_) origin_ms_ = timing.start_ms;
      events +=
          formatted(R"(,{}{{"ph":"X","name":{},"pid":1,"tid":1,"ts":{:.3f},"dur":{:.3f},"args":{{"frame":{}}}}})", '\n',
                    dump(timing.label), 1000 * (timing.start_ms - *origin_ms_), 1000 * timing.duration_ms, row.frame);
    }
    file_.append(events);
  }
  void finish() override { file_.append("\n]}\n"); }

 private:
  GrowingFile file_;
  bool started_ = false;
  std::optional<double> origin_ms_;
};

}  // namespace

bool is_timeline(const std::filesystem::path& path) { return lower_extension(path) == ".json"; }

std::unique_ptr<Trace> open_trace(const std::filesystem::path& path) {
  if (lower_extension(path) == ".csv") return std::make_unique<Csv>(path);
  if (lower_extension(path) == ".jsonl") return std::make_unique<JsonLines>(path);
  if (is_timeline(path)) return std::make_unique<Timeline>(path);
  fail("--trace {}: the name must end in .csv, .jsonl or, for Perfetto, .json", path.string());
}

}  // namespace tripod::host
