// Marks the steps between voxel centres that cross a wall. Ties are broken as in crossings.hpp.
#pragma once

#include <cstdint>

#include "raster/brick_mask.hpp"
#include "voxelize/solid/seals.hpp"
#include "voxhood/detail/table/faces.hpp"

namespace voxhood::detail {

struct WallPass {
  BuildJob job;
  BrickWalls* walls;

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const {
    return job.counters->repair.has(Wall::of_sheet) ? job.work() : WorkTotal{};
  }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    const FootprintOrigin origin = job.origins[footprint];
    if (origin.wall == Wall::none) return 0;
    const LocalTriangle local(triangle, brick);
    const Steps steps[3] = {crossed_steps<0, 1, 2>(local, origin.has_rim),
                            crossed_steps<1, 0, 2>(local, origin.has_rim),
                            crossed_steps<2, 0, 1>(local, origin.has_rim)};
    std::uint32_t claimed = 0;
    const auto block = [&](BrickKey key, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
      if ((x | y | z) == 0 || !key.is_in_range()) return;
      const Merged merged = job.table.scratch.merge(key, 0);
      claimed += merged.claimed;
      if (merged.slot == kNoSlot) return;
      auto& blocked = walls[merged.slot].blocked[origin.wall == Wall::of_body ? 1 : 0];
      if (x != 0) atomic_or(blocked[0], x);
      if (y != 0) atomic_or(blocked[1], y);
      if (z != 0) atomic_or(blocked[2], z);
    };
    const BrickKey key = BrickKey::of_brick(brick);
    block(key, steps[0].own, steps[1].own, steps[2].own);
    block(brick_beyond(key, 0), steps[0].below, 0, 0);
    block(brick_beyond(key, 2), 0, steps[1].below, 0);
    block(brick_beyond(key, 4), 0, 0, steps[2].below);
    return claimed;
  }

 private:
  static constexpr std::int64_t kThickness = 2;  ///< In units, to each side.

  /// The cells whose step up an axis is crossed within this brick: its own, and those of the brick below.
  struct Steps {
    std::uint64_t own;
    std::uint64_t below;
  };

  /// A wall that ends on another may stop just short of it after snapping, so one with a rim is widened.
  template <int Axis, int U, int V>
  VOXHOOD_HD static Steps crossed_steps(const LocalTriangle& local, bool is_widened) {
    const std::int64_t (&normal)[3] = local.normal.along;
    if (normal[Axis] == 0) return {};
    const bool clockwise = Axis == 1 ? normal[Axis] > 0 : normal[Axis] < 0;
    const std::uint64_t lines =
        is_widened ? mask::within_shadow<Target::near_center, std::int64_t, U, V>(local.triangle, clockwise)
                   : mask::within_shadow<Target::center, std::int64_t, U, V>(local.triangle, clockwise);
    std::int64_t nudge = normal[0] != 0 ? normal[0] : normal[1];
    if (nudge == 0) nudge = normal[2];
    Steps steps{};
    const auto block = [&](std::uint32_t line, std::uint32_t centers_before) {
      (centers_before == 0 ? steps.below : steps.own) |= std::uint64_t{1}
                                                         << (line + (centers_before + 3) % 4 * kStride<Axis>);
    };
    const std::int64_t steepest = larger(magnitude(normal[U]), magnitude(normal[V]));
    const bool grazes = is_widened && magnitude(normal[Axis]) < steepest / 8;
    const std::uint64_t starts = lines & cells_on(2 * Axis) & mask::within_bounds<U>(local.triangle) &
                                 mask::within_bounds<V>(local.triangle);
    for_each_cell(starts, [&](std::uint32_t cell) {
      const std::int64_t height =
          local.height_of_first_center() +
          (normal[U] * (cell >> 2 * U & 3) + normal[V] * (cell >> 2 * V & 3)) * kUnitsPerVoxel;
      // Two walls that overlap in one plane lie a little apart after snapping, and a line that grazes them
      // could pass between. So it is cut on both sides of each centre that lies in the wall.
      VOXHOOD_NO_UNROLL
      for (std::uint32_t center = 0; grazes && center < 4; ++center) {
        if (magnitude(height + normal[Axis] * center * kUnitsPerVoxel) > kThickness * steepest) continue;
        block(cell, center);
        block(cell, center + 1);
      }
      // A crossing on a brick's lower face is its own, so both faces are tested from just below.
      const auto is_face_behind = [&](std::int32_t units) {
        return height + normal[Axis] * (units - kUnitsPerVoxel / 2) - (normal[Axis] > 0 ? 1 : 0) < 0;
      };
      const bool starts_behind = is_face_behind(0);
      if (starts_behind == is_face_behind(kUnitsPerBrick)) return;
      std::uint32_t passed = 0;  // The centres before the crossing.
      while (passed < 4 &&
             (height + normal[Axis] * passed * kUnitsPerVoxel - (nudge < 0 ? 1 : 0) < 0) == starts_behind) {
        ++passed;
      }
      block(cell, passed);
    });
    return steps;
  }
};

}  // namespace voxhood::detail
