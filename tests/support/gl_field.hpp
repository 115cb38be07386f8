// Ways to ask voxhood.glsl about a distance field.
#pragma once

#include <glm/glm.hpp>

#include "support/gl.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

inline FieldSettings field_settings(double band = 3, const GridSpace& space = {}) {
  return {.space = space, .band = band, .backend = backend()};
}

/// A shared field with another's contents.
inline gl::SharedField shared_copy(const gl::Interop& link, const DistanceField& field) {
  gl::SharedField shared(link, {});
  link.with_mapped({shared}, [&] { shared.field() = field.copy_to(default_memory(link.backend())); });
  return shared;
}

/// An expression of `point`, which is a vec4.
inline std::vector<glm::vec4> of_points_in_glsl(const std::string& expression,
                                                const std::vector<glm::vec3>& points) {
  return ask_glsl<glm::vec4>(
      "struct Query { float x, y, z; };\n#define Answer vec4\n",
      "vec3 point = vec3(query.x, query.y, query.z); answer = vec4(" + expression + ");", points);
}

}  // namespace voxhood::test
