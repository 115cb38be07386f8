// A small sphere meets at most eight bricks. Their masks are read once, and serve all of its voxels.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/cube_walk.hpp"

namespace voxhood::detail {

class EightBricks {
 public:
  VOXHOOD_HD static bool can_hold(const VoxelRange& range) {
    const BrickKey low = BrickKey::of_voxel(range.low);
    const BrickKey high = BrickKey::of_voxel(range.high);
    return !range.is_empty && ((high.x - low.x) | (high.y - low.y) | (high.z - low.z)) <= 1;
  }

  VOXHOOD_HD EightBricks(const VoxelTree& tree, const VoxelRange& range)
      : first_(BrickKey::of_voxel(range.low)) {
    const BrickKey last = BrickKey::of_voxel(range.high);
    VOXHOOD_UNROLL
    for (std::uint32_t brick = 0; brick < 8; ++brick) {
      const BrickKey key = key_of(brick);
      const bool is_met = key.x <= last.x && key.y <= last.y && key.z <= last.z;
      cells_[brick] = is_met ? tree.node(key).cells & range.cells_of(key) : 0;
    }
  }

  /// Drops each voxel that has a neighbour, across a face, an edge or a corner, on its way to the target.
  VOXHOOD_HD void keep_open_towards(Int3 target) {
    const Int3 corner = first_.voxel(0);
    std::uint64_t hidden[8] = {};
    hide<0>(hidden, target.x - corner.x);
    hide<1>(hidden, target.y - corner.y);
    hide<2>(hidden, target.z - corner.z);
    VOXHOOD_UNROLL
    for (int brick = 0; brick < 8; ++brick) cells_[brick] &= ~hidden[brick];
  }

  /// Calls visit(Int3) for each voxel that is wanted. The search for the next one is a loop of its own, so
  /// that the lanes of a warp visit together.
  template <class IsWanted, class Visit>
  VOXHOOD_HD void for_each(IsWanted is_wanted, Visit visit) const {
    std::uint64_t left[8];
    std::uint32_t bricks = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t brick = 0; brick < 8; ++brick) {
      left[brick] = cells_[brick];
      bricks |= cells_[brick] != 0 ? 1U << brick : 0;
    }
    while (bricks != 0) {
      Int3 voxel;
      bool is_found = false;
      while (bricks != 0 && !is_found) {
        const std::uint32_t brick = lowest_bit(bricks);
        voxel = key_of(brick).voxel(lowest_bit(left[brick]));
        left[brick] &= left[brick] - 1;
        if (left[brick] == 0) bricks &= bricks - 1;
        is_found = is_wanted(voxel);
      }
      if (is_found) visit(voxel);
    }
  }

 private:
  [[nodiscard]] VOXHOOD_HD BrickKey key_of(std::uint32_t brick) const {
    return {first_.x + (brick & 1), first_.y + (brick >> 1 & 1), first_.z + (brick >> 2), 0};
  }

  /// Adds to `hidden` each cell whose neighbour towards `slice` is set or hidden.
  template <int Axis>
  VOXHOOD_HD void hide(std::uint64_t (&hidden)[8], std::int32_t slice) const {
    const auto before = [](std::int32_t end) { return end > 0 ? cells_between<Axis>(0, end - 1) : 0; };
    constexpr int kStep = kStride<Axis>;
    const std::uint64_t bottom = cells_between<Axis>(0, 0);
    const std::uint64_t top = cells_between<Axis>(3, 3);
    VOXHOOD_UNROLL
    for (int lower = 0; lower < 8; ++lower) {
      const int upper = lower | 1 << Axis;
      if (lower == upper) continue;
      const std::uint64_t low = cells_[lower] | hidden[lower];
      const std::uint64_t high = cells_[upper] | hidden[upper];
      hidden[lower] |= (before(slice) & ((low & ~bottom) >> kStep | (high & bottom) << 3 * kStep)) |
                       (~before(slice + 1) & (low & ~top) << kStep);
      hidden[upper] |= (before(slice - 4) & (high & ~bottom) >> kStep) |
                       (~before(slice - 3) & ((high & ~top) << kStep | (low & top) >> 3 * kStep));
    }
  }

  BrickKey first_;
  std::uint64_t cells_[8];
};

}  // namespace voxhood::detail
