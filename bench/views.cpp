// Times a batch of views, colour and depth, through the C++ interface:
//   tripod_bench_views SCENE [VIEWS [OPTION=VALUE...]]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

#include "tripod/batch.hpp"
#include "words.hpp"

namespace {

constexpr int warm_runs = 5;

tripod::Request request_of(std::span<char*> words) {
  tripod::Request request{.scene = words[1],
                          .options = {{"size", "256x256"}, {"pass", "final,depth"}, {"view-values", "true"}}};
  request.options.append_range(options_of(words.subspan(std::min<std::size_t>(3, words.size()))));
  return request;
}

std::vector<tripod::Options> circle(int views) {
  std::vector<tripod::Options> cameras(views);
  for (int i = 0; i < views; ++i) cameras[i] = {{"orbit", tripod::option_text(std::array{360.0 * i / views, 90.0})}};
  return cameras;
}

/// An even sample of the views is compared with single captures.
bool matches_captures(tripod::Session& session, const tripod::Request& request,
                      std::span<const tripod::Options> cameras, const tripod::Batch& batch) {
  for (std::size_t view = 0; view < cameras.size(); view += cameras.size() / 50 + 1) {
    tripod::Request single = request;
    single.flags = cameras[view];
    const tripod::Report report = session.capture(single);
    for (std::size_t pass = 0; pass < batch.passes.size(); ++pass) {
      if (!std::ranges::equal(report.captures[pass].image.data, batch.passes[pass][view].data)) return false;
    }
  }
  return true;
}

int measure(std::span<char*> words) {
  const tripod::Request request = request_of(words);
  const std::vector<tripod::Options> cameras = circle(words.size() > 2 ? std::stoi(words[2]) : 1000);
  tripod::Session session;
  tripod::Batch batch;
  std::vector<double> seconds;
  for (int run = 0; run <= warm_runs; ++run) {
    batch = {};
    const auto start = std::chrono::steady_clock::now();
    batch = tripod::capture_batch(session, request, cameras);
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (batch.failure) throw tripod::Error(*batch.failure);
  }
  std::sort(seconds.begin() + 1, seconds.end());
  const double median = seconds[1 + warm_runs / 2];
  std::printf("%s: %zu views in %.3f s with start-up; warm, %.3f s (%.3f to %.3f), or %.0f views a second\n",
              batch.device.name.c_str(), cameras.size(), seconds[0], median, seconds[1], seconds.back(),
              static_cast<double>(cameras.size()) / median);
  if (matches_captures(session, request, cameras, batch)) return 0;
  std::fputs("a view differs from the capture with its camera\n", stderr);
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc > 1) return measure({argv, argv + argc});
    std::fputs("usage: tripod_bench_views SCENE [VIEWS [OPTION=VALUE...]]\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 2;
}
