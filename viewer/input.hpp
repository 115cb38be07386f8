#pragma once

#include <cstdint>

#include "app.hpp"

namespace voxhood::view {

/// What the pointer and the keys do. Positions and the window's size are in the same units, with y down.
class Input {
 public:
  explicit Input(App& app) : app_(&app) {}

  void press(bool is_left, bool has_modifier, glm::vec2 position, glm::vec2 size);
  void move(glm::vec2 position, glm::vec2 size);
  void release(glm::vec2 size);
  void type(unsigned int letter);

 private:
  enum class Gesture : std::uint8_t { none, click, orbit, pan, drag_mesh, brush };

  App* app_;
  Gesture gesture_ = Gesture::none;
  glm::vec2 last_{};
};

}  // namespace voxhood::view
