#pragma once

#include <map>
#include <vector>

#include "common/gl/objects.hpp"
#include "models.hpp"

namespace voxhood::view {

/// A model's own triangles and images, as GL draws them.
class Original {
 public:
  explicit Original(const Model& model);

  /// With original.glsl, whose vertices must be bound. Leaves another vertex array bound.
  void draw(const Program& program) const;

 private:
  /// The corners that have one material.
  struct Batch {
    Material material;
    GLuint texture;  ///< Zero without an image.
    GLint first;
    GLsizei count;
  };

  GLenum primitive_;
  std::vector<Batch> batches_;
  std::map<const Color*, Name> textures_;
  Name corners_ = make_buffer();
  Name layout_ = make_vertex_array();
};

}  // namespace voxhood::view
