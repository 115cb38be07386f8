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

/// The voxel with the lowest score. Which one that is does not depend on the order in which they are added.
struct Seed {
  float score = HUGE_VALF;
  BandVoxel voxel{{}, 0};

  VOXHOOD_HD explicit operator bool() const { return score < HUGE_VALF; }

  VOXHOOD_HD void add(const Seed& other) {
    if (other.score < score || (other.score == score && other.voxel.index < voxel.index)) *this = other;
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

/// For a convex shape; another field overloads these two.
template <class Shape>
VOXHOOD_HD Bound bound_of(const Shape& shape, const Floats& middle, float /*side*/) {
  const Gap gap = shape.gap(middle, -HUGE_VALF);
  return {gap.distance, gap.normal};
}

/// Calls visit(BandVoxel, Gap) in one thread of the team for each of the voxels. A gap need not be exact past
/// limit_of(voxel).
template <class Team, class Shape, class LimitOf, class Visit>
VOXHOOD_HD void for_each_gap(const Shape& shape, const BlockCells& block, LimitOf limit_of, Visit visit) {
  for_each_voxel<Team>(
      block, [&](const BandVoxel& voxel) { visit(voxel, shape.gap(voxel.point, limit_of(voxel))); });
}

/// Where the wanted voxels of a shape lie.
template <class Shape>
VOXHOOD_HD VoxelBox box_around(const NearField& field, const Shape& shape, const Wanted& wanted) {
  return VoxelBox::around(field, shape.center, shape.extent() + Floats::all(wanted.limit + wanted.reach));
}

/// Calls visit(Candidate) in one thread of the team for each wanted voxel, and end_tile() in all after each
/// tile.
template <class Team, class Shape, class Visit, class EndTile>
VOXHOOD_HD void for_each_candidate(const NearField& field, const Shape& shape, const VoxelBox& box,
                                   const Wanted& wanted, Visit visit, EndTile end_tile) {
  const auto bound_at = [&](const Floats& middle, float side) { return bound_of(shape, middle, side); };
  const auto farthest_from = [&](const BandVoxel& voxel) {
    return wanted.limit + smaller(-field.distance_of(voxel), wanted.reach);
  };
  const auto offer = [&](const BandVoxel& voxel, const Gap& gap) {
    if (gap.distance <= farthest_from(voxel)) {
      visit(Candidate{voxel, field.distance_of(voxel) + gap.distance, gap});
    }
  };
  const auto visit_block = [&](const BlockCells& block) {
    for_each_gap<Team>(shape, block, farthest_from, offer);
  };
  for_each_tile<Team>(field, box, wanted, bound_at, [&](const Tile& tile) {
    for_each_block<Team>(field, tile, wanted, bound_at, visit_block);
    end_tile();
  });
}

template <class Team, class Shape, class Visit>
VOXHOOD_HD void for_each_candidate(const NearField& field, const Shape& shape, const VoxelBox& box,
                                   const Wanted& wanted, Visit visit) {
  for_each_candidate<Team>(field, shape, box, wanted, visit, [] {});
}

}  // namespace voxhood::detail::smooth
