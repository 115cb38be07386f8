#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <optional>
#include <vector>

#include "camera.hpp"
#include "common/gl/objects.hpp"
#include "settings.hpp"
#include "voxhood/gl.hpp"

namespace voxhood::view {

/// A centre and a radius each, in world space.
using Markers = std::vector<glm::vec4>;

/// Triangles in GL buffers, in world space.
struct DrawnMesh {
  Name vertices = make_buffer();
  Name indices = make_buffer();
  std::uint64_t vertex_count = 0;
  std::uint64_t triangle_count = 0;
};

/// Some triangles of a mesh. It has its own copy of the vertices, since the mesh may move on while it is
/// shown.
struct Highlight {
  Name vertices;
  Name indices;
  std::size_t index_count = 0;
  glm::mat4 transform{1};
};

inline double load_factor_of(const Voxelization& wanted) {
  return std::clamp<double>(wanted.load_factor, 0.25, 0.99);
}

inline GridSettings grid_settings(const Voxelization& wanted) {
  return {.space = wanted.space(),
          .mode = wanted.grid_mode(),
          .channels = {.instance_ids = true, .normals = !wanted.has_field(), .colors = wanted.keeps_colors},
          .load_factor = load_factor_of(wanted)};
}

inline FieldSettings field_settings(const Voxelization& wanted) {
  return {.space = wanted.space(),
          .band = wanted.band,
          .channels = {.instance_ids = true, .colors = wanted.keeps_colors},
          .load_factor = load_factor_of(wanted)};
}

/// A snapshot of the scene: everything that one picture shows.
struct Moment {
  Moment(const gl::Interop& interop, const Voxelization& wanted)
      : voxelization(wanted), grid(interop, grid_settings(wanted)) {
    if (wanted.has_field()) field.emplace(interop, field_settings(wanted));
  }

  Voxelization voxelization;
  gl::SharedGrid grid;
  std::optional<gl::SharedField> field;  ///< Shown instead of the grid, if there is one.
  std::optional<DistanceField> draft;    ///< The field before it is redistanced, if it is.
  bool is_field_of_grid = false;         ///< And not of the triangles.
  DrawnMesh mesh;
  Bounds bounds{};
  std::uint64_t number = 0;  ///< Of the build.

  std::optional<std::uint64_t> self_intersections;  ///< Pairs of triangles, if they were looked for.
  std::vector<Highlight> highlights;                ///< The triangles of those pairs.

  Markers shared_voxels;
  Markers spheres;
  Markers contacts;
};

}  // namespace voxhood::view
