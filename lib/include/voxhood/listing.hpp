// A grid's voxels and attributes as arrays, for Thrust, CUB or the standard algorithms to map, reduce, gather
// and scatter. queries.hpp explains the plain and the _async form.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/grid.hpp"

namespace voxhood {

/// The channels in the grid's memory, with an element for each index. A channel that the grid does not keep
/// is empty.
///
/// Between an edit and Editor::repack, some indices belong to no voxel. Their elements hold kNoId, zeros, and
/// a voxel at kCoordinateLimit; do not overwrite them.
struct AttributeRanges {
  std::uint32_t index_count = 0;
  std::span<const Int3> voxels;
  std::span<std::uint32_t> instance_ids;
  std::span<std::uint32_t> triangle_ids;
  std::span<Float3> normals;
  std::span<Color> colors;
};

/// The spans are valid until the grid's next build or edit. Waits for the stream.
AttributeRanges attribute_ranges(Grid& grid, Stream stream = nullptr);

/// Both corners are included.
struct VoxelBox {
  Int3 min;
  Int3 max;
};

/// As list_voxels, for the voxels in a box. The cost grows with the size of the box or of the grid, whichever
/// is smaller.
std::vector<Int3> list_voxels_in(const Grid& grid, const VoxelBox& box, Stream stream = nullptr);
void list_voxels_in_async(const Grid& grid, const VoxelBox& box, std::span<Int3> voxels, std::uint64_t* count,
                          Stream stream = nullptr);

/// All voxels in Morton order, in the grid's memory. A Morton code interleaves the bits of the coordinates,
/// counted from -kCoordinateLimit, with x lowest. Throws past 2^31 - 1 voxels. Waits for the stream.
Buffer<Int3> list_in_morton_order(const Grid& grid, Stream stream = nullptr);

/// A histogram of instance ids: element i counts the voxels with id i. Its length is `ids`, or the size of
/// `counts`.
std::vector<std::uint32_t> count_per_instance(const Grid& grid, std::uint32_t ids, Stream stream = nullptr);
void count_per_instance_async(const Grid& grid, std::span<std::uint32_t> counts, Stream stream = nullptr);

struct JoinedVoxel {
  Int3 voxel;
  std::uint32_t index_a;
  std::uint32_t index_b;
};

/// The voxels that have an index in both grids, listed as by list_shared_voxels.
std::vector<JoinedVoxel> join_attributes(const Grid& a, const Grid& b, Stream stream = nullptr);
void join_attributes_async(const Grid& a, const Grid& b, std::span<JoinedVoxel> joined, std::uint64_t* count,
                           Stream stream = nullptr);

}  // namespace voxhood
