// Vertices snap to a lattice finer than the voxels. Lengths on it are called units.
#pragma once

#include <cstdint>

namespace voxhood::detail {

inline constexpr int kVoxelShift = 8;
inline constexpr int kBrickShift = kVoxelShift + 2;
inline constexpr std::int32_t kUnitsPerVoxel = 1 << kVoxelShift;
inline constexpr std::int32_t kUnitsPerBrick = 1 << kBrickShift;

}  // namespace voxhood::detail
