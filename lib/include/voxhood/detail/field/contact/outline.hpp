#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/field/contact/refine.hpp"
#include "voxhood/detail/field/contact/seeds.hpp"

namespace voxhood::detail::smooth {

/// How many directions a patch is outlined in.
inline constexpr std::uint32_t kOutlineSeeds = 8;

/// The voxels of a patch that lie farthest out in each of eight directions. The first four find a
/// rectangle's corners.
class Outline {
 public:
  VOXHOOD_HD Outline(const Touch& deepest, const Floats& tangent)
      : origin_(deepest.point), right_(tangent), ahead_(cross(deepest.normal, tangent)) {}

  VOXHOOD_HD void offer(const Candidate& candidate, float mismatch) {
    // A seed moves outwards only while the surfaces part by less than this slope, and stay parallel.
    constexpr float kSlope = 0.05F;
    const float cost = candidate.sum + smaller(32 * mismatch, 3 * kSlope);
    const Floats away = candidate.voxel.point - origin_;
    const float right = kSlope * dot(away, right_);
    const float ahead = kSlope * dot(away, ahead_);
    // The slopes are powers of the golden ratio, so that no row of voxels ties.
    const float reaches[kOutlineSeeds / 2] = {
        0.851F * right + 0.526F * ahead, 0.526F * right - 0.851F * ahead, 0.973F * right - 0.230F * ahead,
        0.230F * right + 0.973F * ahead};
    VOXHOOD_UNROLL
    for (std::size_t pair = 0; pair < kOutlineSeeds / 2; ++pair) {
      seeds_[2 * pair].add({cost - reaches[pair], candidate.voxel});
      seeds_[2 * pair + 1].add({cost + reaches[pair], candidate.voxel});
    }
  }

  template <class Team>
  [[nodiscard]] VOXHOOD_HD Seed agreed_seed(std::uint32_t direction) const {
    Seed seed = seeds_[direction];
    agree<Team>(seed);
    return seed;
  }

 private:
  Floats origin_;
  Floats right_;
  Floats ahead_;
  Seed seeds_[kOutlineSeeds];
};

}  // namespace voxhood::detail::smooth
