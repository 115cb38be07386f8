#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "voxhood/distance_field.hpp"
#include "voxhood/io/read.hpp"

namespace cli {

/// binvox stores a multiple of the voxel size, which may not divide back to the last bit.
inline bool is_same_size(double one, double other) { return std::abs(one - other) <= 1e-9 * one; }

inline voxhood::Double3 vector_of(const std::array<double, 3>& xyz) { return {xyz[0], xyz[1], xyz[2]}; }

/// A file of triangles, points, voxels or distances, which can be turned into a grid.
struct Input {
  /// Shows the reading's progress and its warnings.
  Input(std::string file, voxhood::io::ReadSettings settings);

  /// Whether the mesh has vertex colours or materials.
  [[nodiscard]] bool has_mesh_colors() const {
    return !mesh.colors.empty() || !mesh.appearance.materials.empty();
  }

  /// In world space; zero for an empty grid. For a field, those of its bricks.
  [[nodiscard]] voxhood::Box bounds() const;

  /// A grid's layers, or a field's channels.
  [[nodiscard]] std::vector<voxhood::LayerInfo> layers() const;

  /// The file's own space, unless the options ask for another. `needed` names the options that a mesh needs.
  [[nodiscard]] voxhood::GridSpace space_for(const TableOptions& options, const std::string& needed) const;

  /// Does nothing without a field. Throws if the field has no surface.
  void replace_field_by_surface();

  /// There must be no field.
  [[nodiscard]] voxhood::Grid into_grid(const voxhood::GridSpace& space, const GridOptions& options,
                                        bool keeps_colors = false, voxhood::Double3 offset = {}) &&;

  std::string path;
  std::optional<voxhood::GridSpace> own_space;  ///< If the file holds a grid or a field.
  std::optional<voxhood::Grid> grid;
  std::optional<voxhood::DistanceField> field;

  // Without either.
  voxhood::io::Mesh mesh;
  std::size_t instances = 0;
  double duration = 0;
};

}  // namespace cli
