// The blocks of up to 3x3x3 bricks, which a team looks up once for many samples.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/near_field.hpp"

namespace voxhood::detail::smooth {

template <class Team>
class NearbyBlocks {
 public:
  /// For the points of a box that is 6 voxels wide at most.
  VOXHOOD_HD NearbyBlocks(const NearField& field, const Floats& low, const Floats& high)
      : field_(field), first_(brick_of(field.cube_point(low).cube)) {
    const Ints last = brick_of(field.cube_point(high).cube + Ints::all(1)) - first_;
    for (std::uint32_t place = Team::rank(); place < kBricks; place += Team::kSize) {
      const Ints brick = Ints::of(Triple<std::uint32_t>{place % 3, place / 3 % 3, place / 9});
      if (brick.x > last.x || brick.y > last.y || brick.z > last.z) continue;
      const Ints voxel = (first_ + brick) * 4;
      const std::uint32_t block = field.blocks().block_of(voxel);
      blocks_[place / Team::kSize] =
          block == kNoIndex && field.blocks().is_deep_inside(voxel) ? kDeepInside : block;
    }
  }

  /// All threads of the team must call it together.
  [[nodiscard]] VOXHOOD_HD Gap gap(const Floats& point) const {
    const CubePoint at = field_.cube_point(point);
    CubeCorners corners{};
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      const Ints voxel = at.cube + corner_offset(corner);
      const auto place =
          smaller(static_cast<std::uint32_t>(dot(brick_of(voxel) - first_, Ints{1, 3, 9})), kBricks - 1);
      const std::uint32_t block = Team::value_at(place % Team::kSize, blocks_[Team::kSize == 1 ? place : 0]);
      const std::int32_t beyond = block == kDeepInside ? -kBandSteps : kBandSteps;
      corners.steps[corner] = static_cast<float>(
          block < kDeepInside ? field_.blocks().distances()[block + cell_index(voxel)] : beyond);
    }
    return field_.gap_in(corners, at.within);
  }

 private:
  static constexpr std::uint32_t kBricks = 27;
  static constexpr std::uint32_t kDeepInside = kNoIndex - 1;

  VOXHOOD_HD static Ints brick_of(const Ints& voxel) { return {voxel.x >> 2, voxel.y >> 2, voxel.z >> 2}; }

  const NearField& field_;
  Ints first_;
  std::uint32_t blocks_[divide_up(kBricks, Team::kSize)] = {};  ///< Each thread of a warp holds one.
};

}  // namespace voxhood::detail::smooth
