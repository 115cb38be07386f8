#pragma once

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <string>
#include <thread>

#include "voxhood/io/progress.hpp"

namespace cli {

/// Shows a long job's progress on a terminal, and erases the line when destroyed.
class ProgressLine {
 public:
  explicit ProgressLine(const std::string& job) {
    if (!is_terminal(stderr)) return;
    // A line that wraps cannot be erased.
    thread_ =
        std::jthread([this, name = job.substr(0, 60)](const std::stop_token& stop) { show(name, stop); });
  }

  [[nodiscard]] voxhood::io::OnProgress callback() {
    return [this](double share) { percent_ = static_cast<int>(100 * share); };
  }

 private:
  static bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
    return _isatty(_fileno(stream)) != 0;
#else
    return isatty(fileno(stream)) != 0;
#endif
  }

  void show(const std::string& job, const std::stop_token& stop) const {
    // Spaces, because Windows' console takes no escape codes by default.
    const std::string erase = "\r" + std::string(79, ' ') + "\r";
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    int halves = 0;
    while (
        !alarm.wait_for(lock, stop, std::chrono::milliseconds(500), [&] { return stop.stop_requested(); })) {
      const int percent = percent_;
      std::cerr << erase << job << ": " << (percent < 0 ? "" : std::to_string(percent) + "%, ")
                << ++halves / 2 << " s";
    }
    if (halves > 0) std::cerr << erase;
  }

  std::atomic<int> percent_ = -1;
  std::jthread thread_;
};

}  // namespace cli
