#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "camera.hpp"
#include "common/gl/objects.hpp"
#include "original.hpp"
#include "placement.hpp"
#include "settings.hpp"
#include "voxhood/gl.hpp"

namespace voxhood::view {

/// A centre and a radius each, in the scene.
using Markers = std::vector<glm::vec4>;

/// Triangles in GL buffers, in the scene.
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

/// It has its own copy of the vertices, as a Highlight has.
struct PosedOriginal {
  std::shared_ptr<const Original> original;
  Name vertices;
  glm::mat4 transform{1};
};

inline FieldSettings field_settings(const Voxelization& wanted, const GridSettings& of_grid) {
  return {.space = of_grid.space,
          .band = wanted.band,
          .channels = {.instance_ids = of_grid.channels.instance_ids, .colors = of_grid.channels.colors},
          .load_factor = of_grid.load_factor};
}

/// A snapshot of the scene: everything that one picture shows.
struct Moment {
  Moment(const gl::Interop& interop, const Voxelization& wanted, const Placement& place,
         const GridSettings& settings)
      : voxelization(wanted), placement(place), channels(settings.channels), grid(interop, settings) {
    if (wanted.has_field()) field.emplace(interop, field_settings(wanted, settings));
  }

  Voxelization voxelization;
  Placement placement;
  Channels channels;
  gl::SharedGrid grid;
  std::optional<gl::SharedField> field;  ///< Shown instead of the grid, if there is one.
  std::optional<DistanceField> draft;    ///< The field before it is redistanced, if it is.
  bool is_field_of_grid = false;         ///< And not of the triangles.
  DrawnMesh mesh;
  Bounds bounds{};
  std::uint64_t number = 0;  ///< Of the build.

  /// For saved voxels, the Sculpture::edition that the grid and the field hold.
  std::optional<std::uint64_t> edition;

  std::vector<PosedOriginal> originals;  ///< If they are shown.

  std::optional<std::uint64_t> self_intersections;  ///< Pairs of triangles, if they were looked for.
  std::vector<Highlight> highlights;                ///< The triangles of those pairs.

  Markers shared_voxels;
  Markers spheres;
  Markers contacts;
};

}  // namespace voxhood::view
