// Batch queries on a grid that keeps an index (GridSettings::channels). They throw if it keeps none.
// queries.hpp explains the plain and the _async form.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/grid.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {

/// Each voxel's index, or kNoIndex. `indices` needs an element for each voxel.
std::vector<std::uint32_t> index_voxels(const Grid& grid, VoxelSpan voxels, Stream stream = nullptr);
void index_voxels_async(const Grid& grid, VoxelSpan voxels, std::span<std::uint32_t> indices,
                        Stream stream = nullptr);

/// The same for the voxels that hold world points.
std::vector<std::uint32_t> index_points(const Grid& grid, PointSpan points, Stream stream = nullptr);
void index_points_async(const Grid& grid, PointSpan points, std::span<std::uint32_t> indices,
                        Stream stream = nullptr);

/// A host copy of AttributeArrays. Channels that the grid does not keep are empty.
struct Attributes {
  std::uint32_t index_count = 0;
  std::vector<Int3> voxels;
  std::vector<std::uint32_t> instance_ids;
  std::vector<std::uint32_t> triangle_ids;
  std::vector<Float3> normals;
  std::vector<Color> colors;

  friend bool operator==(const Attributes&, const Attributes&) = default;
};

/// Waits for the stream.
Attributes read_attributes(const Grid& grid, Stream stream = nullptr);

}  // namespace voxhood
