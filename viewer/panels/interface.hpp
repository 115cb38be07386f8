#pragma once

#include <vector>

#include "app.hpp"

namespace voxhood::view {

/// Owns Dear ImGui, and lays the panels out over the scene.
class Interface {
 public:
  /// `em` is the text's height in pixels, and `density` the pixels to a unit of the window.
  Interface(float em, float density);
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  ~Interface();

  /// Draws a whole frame into the renderer's framebuffer. ImGui must know the display's size.
  void draw(App& app, double seconds, glm::ivec2 pixels);

  /// Whether a panel lies at a position in the window.
  [[nodiscard]] bool covers(glm::vec2 position) const;

 private:
  /// `anchor` is the panel's point that goes there, from 0 to 1 each way.
  template <class Show>
  void panel(const char* id, glm::vec2 place, glm::vec2 anchor, float width, Show show);

  void lay_out(App& app);

  std::vector<Bounds> covered_;
};

}  // namespace voxhood::view
