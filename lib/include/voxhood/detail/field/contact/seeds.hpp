// Contacts start from seeds. The sum of a point's distances to two bodies is least between their nearest
// points, where it is their separation. So the stored distances give that separation without interpolation,
// for a shape of any size. A penetration that is found in this way is never deeper than the true one.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/band_walk.hpp"

namespace voxhood::detail::smooth {

/// A voxel that lies near the field's surface and near the shape.
struct Candidate {
  BandVoxel voxel;
  float sum;
  Gap to_shape;
};

/// How far the normals of the field and the shape are from facing each other: the square of that angle, if it
/// is small.
VOXHOOD_HD inline float mismatch_of(const Floats& field_normal, const Floats& shape_normal) {
  return dot(field_normal + shape_normal, field_normal + shape_normal);
}

/// The voxel with the lowest score. Which one that is does not depend on the order of the offers.
struct Seed {
  float score = HUGE_VALF;
  BandVoxel voxel{{}, 0};

  VOXHOOD_HD explicit operator bool() const { return score < HUGE_VALF; }

  VOXHOOD_HD void offer(const Seed& other) {
    if (other.score < score || (other.score == score && other.voxel.index < voxel.index)) *this = other;
  }

  /// Gives all threads the team's best.
  template <class Team>
  VOXHOOD_HD void agree() {
    for (std::uint32_t apart = 1; apart < Team::kSize; apart *= 2) {
      offer(Team::value_at(Team::rank() ^ apart, *this));
    }
  }
};

/// The most that a candidate's mismatch adds to its score as the seed of a deepest contact. Where two flat
/// sides meet, the sums tie, and that keeps the seed away from their edges.
inline constexpr float kMaxMismatchCost = 0.02F;

VOXHOOD_HD inline Seed seed_by_depth(const Candidate& candidate, float mismatch) {
  return {candidate.sum + smaller(0.25F * mismatch, kMaxMismatchCost), candidate.voxel};
}

/// The voxels that show every contact within a margin. No voxel centre lies exactly between the nearest
/// points, which costs more beside a sharp shape than beside a round one.
VOXHOOD_HD inline Wanted wanted_within(float margin, float radius) {
  return radius >= 1.5F ? Wanted{margin + 0.5F, 0.5F} : Wanted{margin + 1.2F, 0.8F};
}

/// Calls visit(Candidate) in one thread of the team for each wanted voxel.
template <class Team, class Shape, class Visit>
VOXHOOD_HD void for_each_candidate(const NearField& field, const Shape& shape, const Wanted& wanted,
                                   Visit visit) {
  const auto bound_at = [&](const Floats& middle, float side) -> Bound {
    if constexpr (requires { shape.bound_at(middle, side); }) {
      return shape.bound_at(middle, side);
    } else {
      const Gap gap = shape.gap(middle, -HUGE_VALF);
      return {gap.distance, gap.normal};
    }
  };
  const Floats half_size = shape.extent() + Floats::all(wanted.limit + wanted.reach);
  const VoxelBox box = VoxelBox::around(field, shape.center, half_size);
  walk_band<Team>(field, box, wanted, bound_at, [&](BlockCells block) {
    while (block.cells != 0) {
      const std::uint32_t cell = take_cell<Team>(block.cells);
      if (cell == kNoCell) continue;
      const BandVoxel voxel = block.voxel(cell);
      const float distance = field.distance_of(voxel);
      const float farthest = wanted.limit + smaller(-distance, wanted.reach);
      const Gap gap = shape.gap(voxel.point, farthest);
      if (gap.distance <= farthest) visit(Candidate{voxel, distance + gap.distance, gap});
    }
  });
}

}  // namespace voxhood::detail::smooth
