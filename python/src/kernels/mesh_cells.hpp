// Many meshes in one grid: each has a cube of its own, and the cubes form a lattice.
#pragma once

#include <cstdint>
#include <span>

#include "arrays/batch.hpp"
#include "kernels/placed_points.hpp"
#include "kernels/voxel_rows.hpp"

namespace voxhood::python {

struct MeshCells {
  const MeshSpace* spaces;
  std::uint32_t count;
  std::int32_t side;  ///< In voxels.

  [[nodiscard]] VOXHOOD_HD std::uint64_t cells_along() const {
    return static_cast<std::uint64_t>(kCoordinateLimit / side);
  }

  [[nodiscard]] VOXHOOD_HD Int3 corner_of(std::uint32_t mesh) const {
    const std::uint64_t along = cells_along();
    const auto at = [&, this](std::uint64_t cell) { return static_cast<std::int32_t>(cell % along) * side; };
    return {at(mesh), at(mesh / along), at(mesh / along / along)};
  }

  /// The voxel must lie in a mesh's cube.
  [[nodiscard]] VOXHOOD_HD std::uint32_t mesh_at(Int3 voxel) const {
    const auto cell = [this](std::int32_t coordinate) {
      return static_cast<std::uint64_t>(coordinate / side);
    };
    return static_cast<std::uint32_t>(cell(voxel.x) +
                                      cells_along() * (cell(voxel.y) + cells_along() * cell(voxel.z)));
  }

  /// From a mesh's own coordinates. Outside its cube, it gives a voxel that is never set.
  [[nodiscard]] VOXHOOD_HD Int3 shared_voxel(std::uint32_t mesh, Int3 own) const {
    const Int3 corner = corner_of(mesh);
    const auto along = [this](std::int32_t coordinate, std::int32_t shift, std::int32_t low) {
      const std::int64_t moved = std::int64_t{coordinate} + shift;
      return moved >= low && moved < low + side ? static_cast<std::int32_t>(moved) : kCoordinateLimit;
    };
    const Int3 shift = spaces[mesh].shift;
    return {along(own.x, shift.x, corner.x), along(own.y, shift.y, corner.y),
            along(own.z, shift.z, corner.z)};
  }
};

/// The voxels of all meshes, ordered by mesh. They live in the call's scratch memory.
class SortedVoxels {
 public:
  /// Waits for the stream.
  SortedVoxels(const Call& call, const Grid& grid, const MeshCells& cells);

  /// In the shared grid's coordinates.
  [[nodiscard]] std::span<const Int3> voxels() const { return voxels_; }

  /// Rows of a mesh's number and its own coordinates.
  void add_coordinates() const;

  /// Where each mesh's rows start, and then their total.
  void add_offsets() const;

  void add_neighbors(Adjacency adjacency) const;

 private:
  const Call* call_;
  MeshCells cells_;
  VoxelRows rows_;
  std::span<std::uint32_t> meshes_;
  std::span<Int3> voxels_;
};

/// Moves the meshes' own voxels to the shared grid. The array holds a part of a list in which each mesh has
/// `each` voxels, from position `first` on.
void move_to_cells(const Call& call, const MeshCells& cells, std::span<Int3> voxels, std::size_t first,
                   std::size_t each);

/// The shared voxels that hold world points, of which each mesh has as many.
std::span<const Int3> shared_voxels_at(const Call& call, const MeshCells& cells, PointSpan points);

}  // namespace voxhood::python
