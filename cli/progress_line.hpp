#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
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
    if (isatty(STDERR_FILENO) == 0) return;
    // A line that wraps cannot be erased.
    thread_ =
        std::jthread([this, name = job.substr(0, 60)](const std::stop_token& stop) { show(name, stop); });
  }

  [[nodiscard]] voxhood::io::OnProgress callback() {
    return [this](double share) { percent_ = static_cast<int>(100 * share); };
  }

 private:
  void show(const std::string& job, const std::stop_token& stop) const {
    constexpr const char* kErase = "\r\x1b[K";
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    int halves = 0;
    while (
        !alarm.wait_for(lock, stop, std::chrono::milliseconds(500), [&] { return stop.stop_requested(); })) {
      const int percent = percent_;
      std::cerr << kErase << job << ": " << (percent < 0 ? "" : std::to_string(percent) + "%, ")
                << ++halves / 2 << " s";
    }
    if (halves > 0) std::cerr << kErase;
  }

  std::atomic<int> percent_ = -1;
  std::jthread thread_;
};

}  // namespace cli
