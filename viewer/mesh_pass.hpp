#pragma once

#include "shaders.hpp"

namespace voxhood::view {

/// Rasterises a moment's extracted mesh into an image of normals and distances, which stands in for the rays
/// from the eye.
class MeshPass {
 public:
  MeshPass();

  /// Fills the image's lower left `size`, and binds it for field_surface.glsl. `jitter` is where each pixel
  /// is sampled, from 0 to 1. Leaves another framebuffer and vertex array bound.
  void draw(const Sight& sight, glm::ivec2 size, glm::vec2 jitter);

 private:
  Program program_ = mesh_program();
  Name layout_ = make_vertex_array();
  glm::ivec2 image_size_{};
  Name image_;
  Name depth_;
  Name framebuffer_;
};

}  // namespace voxhood::view
