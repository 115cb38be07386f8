// The two ways to run the viewer.
#pragma once

#include <filesystem>
#include <iostream>
#include <sstream>
#include <vector>

#include "app.hpp"

namespace voxhood::view {

struct Options {
  AppSettings app;
  glm::ivec2 size{1440, 900};

  // Without a window.
  int frames = 1;
  std::filesystem::path screenshot;
  std::vector<int> picked_pixel;
};

/// The text's height in pixels at which the panels fit a picture of this size.
inline float em_for(glm::ivec2 pixels) {
  return std::max(std::floor(std::min(static_cast<float>(pixels.y) / 54, static_cast<float>(pixels.x) / 70)),
                  9.0F);
}

/// Prints the app's message and notice, each when it has changed.
class Console {
 public:
  void print(const App& app) {
    if (std::exchange(message_, app.message) != app.message) {
      std::istringstream lines(message_);
      for (std::string line; std::getline(lines, line);) std::cerr << "voxhood-view: " << line << '\n';
    }
    if (std::exchange(notice_, app.notice) != app.notice && !notice_.empty()) {
      std::cout << notice_ << '\n' << std::flush;
    }
  }

 private:
  std::string message_;
  std::string notice_;
};

void run_in_window(Options options);
void run_headless(Options options);

}  // namespace voxhood::view
