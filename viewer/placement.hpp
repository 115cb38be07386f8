#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "voxhood/grid_space.hpp"

namespace voxhood::view {

/// Where a grid lies in the scene. The camera, the ground and the meshes are in the scene's units, in which a
/// model is about 1 long. A grid that is read or saved is in its file's world.
struct Placement {
  GridSpace space;
  glm::ivec3 base{};   ///< The voxel whose lowest corner is the scene's origin.
  int resolution = 1;  ///< Voxels to a unit of the scene.

  /// World units to a unit of the scene.
  [[nodiscard]] double scale() const { return space.voxel_size * resolution; }

  [[nodiscard]] glm::dvec3 to_world(const glm::dvec3& point) const { return origin() + point * scale(); }

  [[nodiscard]] glm::dmat4 to_world(const glm::dmat4& transform) const {
    return glm::scale(glm::translate(glm::dmat4(1), origin()), glm::dvec3(scale())) * transform;
  }

  [[nodiscard]] glm::dvec3 to_scene(const Double3& point) const {
    return (glm::dvec3(point.x, point.y, point.z) - origin()) / scale();
  }

 private:
  [[nodiscard]] glm::dvec3 origin() const {
    return glm::dvec3(space.origin.x, space.origin.y, space.origin.z) + glm::dvec3(base) * space.voxel_size;
  }
};

}  // namespace voxhood::view
