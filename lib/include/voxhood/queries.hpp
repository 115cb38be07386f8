// Batch queries. For a single query, see GridView.
//
// Each comes in two forms. The plain form takes input in host memory (or device memory, for a CUDA grid),
// waits for the stream and returns host values; it throws if a grid's last build overflowed. The _async form
// only enqueues, and can be captured in a graph; all its arrays must be in the memory of the grid's back end.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/grid.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {

/// 1 for each voxel that is set, 0 for the others. `answers` needs an element for each voxel.
std::vector<std::uint8_t> contains_voxels(const Grid& grid, VoxelSpan voxels, Stream stream = nullptr);
void contains_voxels_async(const Grid& grid, VoxelSpan voxels, std::span<std::uint8_t> answers,
                           Stream stream = nullptr);

/// The same for the voxels that hold world points.
std::vector<std::uint8_t> contains_points(const Grid& grid, PointSpan points, Stream stream = nullptr);
void contains_points_async(const Grid& grid, PointSpan points, std::span<std::uint8_t> answers,
                           Stream stream = nullptr);

/// Lists every voxel once, in no particular order. *count gets the number of voxels, even if `voxels` is too
/// short for them.
std::vector<Int3> list_voxels(const Grid& grid, Stream stream = nullptr);
void list_voxels_async(const Grid& grid, std::span<Int3> voxels, std::uint64_t* count,
                       Stream stream = nullptr);

/// How many voxels are set in both grids, which must have the same space and back end.
std::uint64_t count_shared_voxels(const Grid& a, const Grid& b, Stream stream = nullptr);
void count_shared_voxels_async(const Grid& a, const Grid& b, std::uint64_t* count, Stream stream = nullptr);

/// The voxels that are set in both grids, listed as by list_voxels.
std::vector<Int3> list_shared_voxels(const Grid& a, const Grid& b, Stream stream = nullptr);
void list_shared_voxels_async(const Grid& a, const Grid& b, std::span<Int3> voxels, std::uint64_t* count,
                              Stream stream = nullptr);

}  // namespace voxhood
