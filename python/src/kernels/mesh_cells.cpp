#include "kernels/mesh_cells.hpp"

#include "grid/location_input.hpp"
#include "voxhood/detail/exec/sort.hpp"

namespace voxhood::python {
namespace {

struct MeshOfVoxelStep {
  MeshCells cells;
  const Int3* voxels;
  std::uint32_t* meshes;

  VOXHOOD_HD void operator()(std::size_t row) const { meshes[row] = cells.mesh_at(voxels[row]); }
};

struct OwnCoordinatesStep {
  MeshCells cells;
  const std::uint32_t* meshes;
  const Int3* voxels;
  std::int32_t* rows;

  VOXHOOD_HD void operator()(std::size_t row) const {
    const Int3 shift = cells.spaces[meshes[row]].shift;
    rows[4 * row] = static_cast<std::int32_t>(meshes[row]);
    rows[4 * row + 1] = voxels[row].x - shift.x;
    rows[4 * row + 2] = voxels[row].y - shift.y;
    rows[4 * row + 3] = voxels[row].z - shift.z;
  }
};

struct OffsetStep {
  const std::uint32_t* meshes;
  std::uint32_t rows;
  std::uint32_t* offsets;

  VOXHOOD_HD void operator()(std::size_t mesh) const {
    offsets[mesh] =
        detail::partition_point(rows, [&, this](std::uint32_t row) { return meshes[row] < mesh; });
  }
};

struct InvertStep {
  const std::uint32_t* order;
  std::uint32_t* inverse;

  VOXHOOD_HD void operator()(std::size_t index) const {
    inverse[order[index]] = static_cast<std::uint32_t>(index);
  }
};

struct RenumberStep {
  const std::uint32_t* numbers;
  std::uint32_t* rows;

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (rows[index] != kNoIndex) rows[index] = numbers[rows[index]];
  }
};

struct MoveToCellsStep {
  MeshCells cells;
  Int3* voxels;
  std::size_t first;
  std::size_t each;

  VOXHOOD_HD void operator()(std::size_t index) const {
    voxels[index] = cells.shared_voxel(static_cast<std::uint32_t>((first + index) / each), voxels[index]);
  }
};

struct SharedVoxelStep {
  MeshCells cells;
  detail::Locations points;
  std::size_t each;
  Int3* voxels;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto mesh = static_cast<std::uint32_t>(index / each);
    voxels[index] = cells.shared_voxel(mesh, cells.spaces[mesh].space.voxel_at(points.point(index)));
  }
};

}  // namespace

SortedVoxels::SortedVoxels(const Call& call, const Grid& grid, const MeshCells& cells)
    : call_(&call),
      cells_(cells),
      rows_(call, grid),
      meshes_(call.scratch<std::uint32_t>(rows_.size())),
      voxels_(call.scratch<Int3>(rows_.size())) {
  const auto count = static_cast<std::uint32_t>(rows_.size());
  if (count == 0) return;
  const std::span<Int3> listed = call.scratch<Int3>(count);
  std::uint32_t* const meshes = call.scratch<std::uint32_t>(count).data();
  rows_.list(listed);
  detail::for_each(call.context(), count, MeshOfVoxelStep{cells, listed.data(), meshes});
  detail::sort_pairs<Int3>(call.context(), {meshes, listed.data(), meshes_.data(), voxels_.data(), count},
                           call.scratch<std::byte>(detail::sort_bytes<Int3>(call.context(), count)).data());
}

void SortedVoxels::add_coordinates() const {
  std::int32_t* const rows = call_->result<std::int32_t>(followed_by(list_of(rows_.size()), 4)).data();
  detail::for_each(call_->context(), rows_.size(),
                   OwnCoordinatesStep{cells_, meshes_.data(), voxels_.data(), rows});
}

void SortedVoxels::add_offsets() const {
  const std::span<std::uint32_t> offsets = call_->result<std::uint32_t>(list_of(cells_.count + 1));
  detail::for_each(call_->context(), offsets.size(),
                   OffsetStep{meshes_.data(), static_cast<std::uint32_t>(meshes_.size()), offsets.data()});
}

void SortedVoxels::add_neighbors(Adjacency adjacency) const {
  const std::span<std::uint32_t> neighbors =
      call_->result<std::uint32_t>(followed_by(list_of(rows_.size()), neighbor_count(adjacency)));
  const std::span<std::uint32_t> unsorted_rows = call_->scratch<std::uint32_t>(rows_.size());
  std::uint32_t* const sorted_rows = call_->scratch<std::uint32_t>(rows_.size()).data();
  rows_.find(VoxelSpan(voxels_), unsorted_rows);
  detail::for_each(call_->context(), rows_.size(), InvertStep{unsorted_rows.data(), sorted_rows});
  rows_.find_neighbors(voxels_, adjacency, neighbors);
  detail::for_each(call_->context(), neighbors.size(), RenumberStep{sorted_rows, neighbors.data()});
}

void move_to_cells(const Call& call, const MeshCells& cells, std::span<Int3> voxels, std::size_t first,
                   std::size_t each) {
  detail::for_each(call.context(), voxels.size(), MoveToCellsStep{cells, voxels.data(), first, each});
}

std::span<const Int3> shared_voxels_at(const Call& call, const MeshCells& cells, PointSpan points) {
  const std::span<Int3> voxels = call.scratch<Int3>(points.size());
  if (voxels.empty()) return voxels;
  detail::for_each(
      call.context(), voxels.size(),
      SharedVoxelStep{cells, detail::locations_of({}, points), points.size() / cells.count, voxels.data()});
  return voxels;
}

}  // namespace voxhood::python
