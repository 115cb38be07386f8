// The two ways to run the viewer.
#pragma once

#include <filesystem>
#include <vector>

#include "app.hpp"

namespace voxhood::view {

struct Options {
  std::vector<std::filesystem::path> meshes;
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

void run_in_window(Options options);
void run_headless(Options options);

}  // namespace voxhood::view
