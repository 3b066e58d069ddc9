// Times warm captures through the C++ interface, and prints the median in milliseconds and the last pixels' hash:
//   tripod_bench_capture RUNS SCENE [OPTION=VALUE...]
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "tripod/session.hpp"
#include "words.hpp"

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: tripod_bench_capture RUNS SCENE [OPTION=VALUE...]");
  const tripod::Request request{.scene = argv[2], .options = options_of({argv + 3, argv + argc})};
  tripod::Session session;
  tripod::Report report = session.capture(request);
  std::vector<double> times(std::max(std::stoi(argv[1]), 1));
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    report = session.capture(request);
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  std::printf("%f %s\n", times[times.size() / 2], report.captures.at(report.captures.size() - 1).hash.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
