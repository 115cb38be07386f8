// Tells cheaply whether a closed mesh may have doubled or two-sided faces: it then uses an edge twice in one
// direction, or has folds. Scans have a few stray folds too, so only those of a triangle or a quad prove
// anything, and the others are counted.
#pragma once

#include <cstdint>

#include "voxelize/solid/doubles.hpp"

namespace voxhood::detail {

/// Only a sample of the edges is examined. A part that seals any voxel has many voxels of edge, so a sample
/// in proportion to length finds it. In a large mesh that would cost as much as the build, so its sample is
/// thinned, in proportion to area.
struct EdgeSample {
  std::uint32_t corners;
  std::uint32_t thinning;

  VOXHOOD_HD static EdgeSample for_faces(std::uint32_t faces) {
    constexpr std::uint32_t kFacesPerThinning = 1 << 17;
    constexpr std::uint32_t kMaxThinning = 32;
    return {3 * faces, smaller(faces / kFacesPerThinning + 1, kMaxThinning)};
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t thinned_corners() const { return divide_up(corners, thinning); }

  [[nodiscard]] VOXHOOD_HD std::uint32_t max_stray_folds() const {
    constexpr std::uint32_t kCornersPerStrayFold = 3072;
    return thinned_corners() / kCornersPerStrayFold;
  }

  [[nodiscard]] VOXHOOD_HD bool has(const FaceJob& job, std::uint32_t corner) const {
    const Int3 from = job.position(corner);
    const Int3 to = job.position(next_corner(corner));
    const auto length = static_cast<std::uint64_t>(distance_between(from, to));
    constexpr std::uint64_t kUnits = kUnitsPerVoxel;
    const std::uint64_t hash = hash_of(from) + hash_of(to);
    const std::uint64_t draw = hash % kUnits * kUnits + hash / kUnits % kUnits;
    return length >= std::uint64_t{kShortEdge} && draw < length * kUnits &&
           (thinning == 1 || draw * thinning < length * length);
  }
};

/// Lists a thin sample, so that all lanes of a warp examine an edge. One step for each of its thinned
/// corners.
struct ListSampleStep : FaceJob {
  EdgeSample sample;
  std::uint32_t* list;

  VOXHOOD_HD void operator()(std::uint32_t first) const {
    const std::uint32_t stride = sample.thinned_corners();
    std::uint64_t turns = 0;
    for (std::uint32_t turn = 0; turn < sample.thinning && first + turn * stride < sample.corners; ++turn) {
      if (sample.has(*this, first + turn * stride)) turns |= std::uint64_t{1} << turn;
    }
    std::uint32_t* next = list + atomic_add(counters().sampled_corners, count_bits(turns));
    for (; turns != 0; turns &= turns - 1) *next++ = first + lowest_bit(turns) * stride;
  }
};

/// One step for each corner in the sample. Each takes at most one slot.
struct FindSuspectsStep : FaceJob {
  TagTable<EdgeSlot> seen;

  VOXHOOD_HD void operator()(std::uint32_t corner) const {
    const Int3 from = position(corner);
    const Int3 to = position(next_corner(corner));
    const Int3 third = position(next_corner(next_corner(corner)));
    if (third == from || third == to || build.origins[corner / 3].winding == 0) return;
    const std::uint64_t hash = hash_of(from) + hash_of(to);
    const auto has_edge = [&](std::uint32_t example) { return runs_between(example, from, to); };
    const std::uint32_t other = seen.claim(hash, corner, has_edge).example;
    if (other == corner) return;
    if (position(other) != from) {
      if (!is_fold(*this, corner, other, false)) return;
      atomic_add(counters().folds, 1U);
      // The folds at two opposite edges of a quad span the same four corners.
      const Int3 fourth = position(next_corner(next_corner(other)));
      const auto is_same = [](std::uint32_t /*example*/) { return true; };
      const std::uint64_t quad = hash + hash_of(third) + hash_of(fourth);
      if (fourth != third && seen.claim(quad, corner, is_same).example == corner) return;
    }
    atomic_or(counters().is_suspect, 1U);
  }
};

}  // namespace voxhood::detail
