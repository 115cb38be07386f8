#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

/// Voxel bounds stored as distances from the far ends of the coordinate range, so that a union is a maximum
/// on every side and all zeros is empty.
struct VoxelBounds {
  std::uint32_t down[3];
  std::uint32_t up[3];

  /// Both corners are included.
  VOXHOOD_HD static VoxelBounds between(Int3 low, Int3 high) {
    const auto from_top = [](std::int32_t voxel) {
      return static_cast<std::uint32_t>(kCoordinateLimit - voxel);
    };
    const auto from_bottom = [](std::int32_t voxel) {
      return static_cast<std::uint32_t>(kCoordinateLimit + voxel + 1);
    };
    return {{from_top(low.x), from_top(low.y), from_top(low.z)},
            {from_bottom(high.x), from_bottom(high.y), from_bottom(high.z)}};
  }

  /// Of some whole cells of a brick.
  VOXHOOD_HD static VoxelBounds of(BrickKey key, std::uint64_t cells) {
    if (cells == 0) return {};
    const Int3 low = key.voxel(end_layer<0>(cells, 0) | end_layer<1>(cells, 0) | end_layer<2>(cells, 0));
    const Int3 high = key.voxel(end_layer<0>(cells, 3) | end_layer<1>(cells, 3) | end_layer<2>(cells, 3));
    const std::int32_t last = (1 << 2 * key.level) - 1;
    return between(low, {high.x + last, high.y + last, high.z + last});
  }

  [[nodiscard]] VOXHOOD_HD std::int32_t lowest(int axis) const {
    return kCoordinateLimit - static_cast<std::int32_t>(down[axis]);
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t size(int axis) const {
    return down[axis] + up[axis] - 2 * kCoordinateLimit;
  }

  VOXHOOD_HD void put_into(TableHeader& header) const {
    header.start.lowest_voxel = {lowest(0), lowest(1), lowest(2)};
    header.size = {{size(0), size(1), size(2)}, header.size.slots};
  }

  VOXHOOD_HD friend VoxelBounds operator+(VoxelBounds a, const VoxelBounds& b) {
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      a.down[axis] = larger(a.down[axis], b.down[axis]);
      a.up[axis] = larger(a.up[axis], b.up[axis]);
    }
    return a;
  }

  /// Any number of threads may widen at once.
  VOXHOOD_HD void widen(const VoxelBounds& other) {
    if (other.up[0] == 0) return;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      atomic_max(down[axis], other.down[axis]);
      atomic_max(up[axis], other.up[axis]);
    }
  }

 private:
  /// The first cell of the occupied layer that is nearest to layer `end`, which is 0 or 3.
  template <int Axis>
  VOXHOOD_HD static std::uint32_t end_layer(std::uint64_t cells, int end) {
    int layer = 3 - end;
    VOXHOOD_UNROLL
    for (int distance = 2; distance >= 0; --distance) {
      const int nearer = end == 0 ? distance : 3 - distance;
      if ((cells & cells_between<Axis>(nearer, nearer)) != 0) layer = nearer;
    }
    return static_cast<std::uint32_t>(layer * kStride<Axis>);
  }
};

}  // namespace voxhood::detail
