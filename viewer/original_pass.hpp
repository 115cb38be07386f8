#pragma once

#include "shaders.hpp"

namespace voxhood::view {

/// Rasterises a moment's originals into images, which stand in for the rays of the picture's left half.
class OriginalPass {
 public:
  /// As MeshPass::draw, but the images are for trace.glsl.
  void draw(const Sight& sight, glm::ivec2 size, glm::vec2 jitter);

 private:
  Program program_ = original_program();
  glm::ivec2 image_size_{};
  Name shape_;
  Name color_;
  Name depth_;
  Name framebuffer_;
};

}  // namespace voxhood::view
