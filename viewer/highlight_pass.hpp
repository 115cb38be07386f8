#pragma once

#include "shaders.hpp"

namespace voxhood::view {

/// Draws a moment's intersecting triangles over the finished picture, faintly where the scene hides them.
class HighlightPass {
 public:
  HighlightPass();

  /// `scene` has the picture's distances in its alpha, and `pixel_scale` leads from the bound framebuffer's
  /// pixels to its own. Leaves another vertex array bound.
  void draw(const Sight& sight, GLuint scene, glm::vec2 pixel_scale) const;

 private:
  Program program_ = highlight_program();
  Name layout_ = make_vertex_array();
};

}  // namespace voxhood::view
