#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "commands.hpp"
#include "voxhood/io/mesh.hpp"

namespace cli {

/// binvox stores a multiple of the voxel size, which may not divide back to the last bit.
inline bool is_same_size(double one, double other) { return std::abs(one - other) <= 1e-9 * one; }

/// A file of triangles, points or voxels, which can be turned into a grid.
struct Input {
  Input(std::string file, voxhood::Backend backend);

  /// In world space; zero for an empty grid.
  [[nodiscard]] voxhood::Box bounds() const;

  /// A grid's own space, if it has that resolution.
  [[nodiscard]] voxhood::GridSpace space_for(std::int32_t resolution) const;

  [[nodiscard]] voxhood::Grid into_grid(const voxhood::GridSpace& space, const GridOptions& options,
                                        bool keeps_colors = false, voxhood::Double3 offset = {}) &&;

  std::string path;
  std::optional<voxhood::Grid> grid;

  // Without a grid.
  voxhood::io::Mesh mesh;
  std::size_t instances = 0;
  double duration = 0;
};

}  // namespace cli
