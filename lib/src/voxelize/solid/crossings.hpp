// Where a triangle crosses the paths between voxel centres, in exact integers.
//
// Within a brick, a tree of 63 steps joins the centres: along x from cell 0, along y from that row, and along
// z from that layer. Each cell but the first is the end of one step. A coarser brick has the same tree
// between the first centres of its cells.
//
// Ties are broken by moving every centre by (e, e^2, e^3) for a vanishing e. No path then touches an edge or
// ends in a face, so each crossing counts once, and winding numbers are the same along every path.
#pragma once

#include <cstdint>

#include "raster/brick_mask.hpp"

namespace voxhood::detail {

/// The cells whose steps lead from a brick's first cell to this one, and the first.
VOXHOOD_HD constexpr std::uint64_t path_to(std::uint32_t cell) {
  const std::uint32_t x = cell & 3;
  const std::uint64_t along_y = (kExtrude<1> - 1) & ((2U << (cell & 12)) - 1);
  const std::uint64_t along_z = (kExtrude<2> - 1) & ((std::uint64_t{2} << (cell & 48)) - 1);
  return ((2U << x) - 1) | along_y << x | along_z << (cell & 15);
}

/// Where the step to a cell starts.
VOXHOOD_HD constexpr std::uint32_t cell_before(std::uint32_t cell) {
  if (cell >= 16) return cell - 16;
  return cell >= 4 ? cell - 4 : cell - 1;
}

/// The cells whose path has an odd number of these.
VOXHOOD_HD constexpr std::uint64_t parity_along_paths(std::uint64_t cells) {
  cells ^= cells << 1 & 0xf;
  cells ^= cells << 2 & 0xf;
  cells ^= cells << 4 & 0xffff;
  cells ^= cells << 8 & 0xffff;
  cells ^= cells << 16;
  return cells ^ cells << 32;
}

/// A crossing of the line along one axis through a brick's first centre, within the brick.
struct LineCrossing {
  bool exists;
  bool enters;    ///< The winding number rises along the axis.
  bool is_early;  ///< It lies before that centre.
};

struct Crossings {
  std::uint64_t entering;  ///< The cells whose step raises the winding number.
  std::uint64_t leaving;
  LineCrossing lines[3];

  [[nodiscard]] VOXHOOD_HD bool any() const {
    return (entering | leaving) != 0 || lines[0].exists || lines[1].exists || lines[2].exists;
  }

  VOXHOOD_HD void turn_over() {
    const std::uint64_t crossed = entering | leaving;
    entering ^= crossed;
    leaving ^= crossed;
    VOXHOOD_UNROLL
    for (LineCrossing& line : lines) line.enters = !line.enters;
  }
};

namespace mask {

/// The cells whose centre is behind the plane, where start + normal . cell is negative.
template <class Word>
VOXHOOD_HD std::uint64_t behind_plane(const Normal& normal, std::int64_t start) {
  const Word step_x = static_cast<Word>(normal.along[0]);
  const Word step_y = static_cast<Word>(normal.along[1]);
  const Word step_z = static_cast<Word>(normal.along[2]);
  return where_negative(
      [&](int x, int y, int z) { return static_cast<Word>(start) + y * step_y + x * step_x + z * step_z; });
}

/// For each axis, the cells whose line along it passes through the triangle; only as many as the tree needs.
template <class Word>
VOXHOOD_HD void pierced_lines(const LocalTriangle& local, std::uint64_t (&lines)[3]) {
  lines[0] = within_shadow<Target::center, Word, 1, 2, 1>(local.triangle, local.normal.along[0] < 0);
  lines[1] = within_shadow<Target::center, Word, 0, 2, 1>(local.triangle, local.normal.along[1] > 0);
  lines[2] = within_shadow<Target::center, Word, 0, 1>(local.triangle, local.normal.along[2] < 0);
}

}  // namespace mask

/// `lines` are as from pierced_lines, and behind_plane(start) is as mask::behind_plane.
template <class BehindPlane>
VOXHOOD_HD Crossings crossings_on(const LocalTriangle& local, const std::uint64_t (&lines)[3],
                                  BehindPlane behind_plane) {
  const std::int64_t (&normal)[3] = local.normal.along;
  const std::int64_t height = local.height_of_first_center();
  std::int64_t nudge = normal[0] != 0 ? normal[0] : normal[1];
  if (nudge == 0) nudge = normal[2];
  const std::int64_t start = (height - (nudge < 0 ? 1 : 0)) >> kVoxelShift;
  const std::uint64_t behind = behind_plane(start);

  constexpr std::uint64_t kStepsAlong[3] = {0xe, 0xfff0, ~std::uint64_t{0xffff}};
  const std::uint64_t crossed = (kStepsAlong[0] & lines[0] & (behind ^ behind << kStride<0>)) |
                                (kStepsAlong[1] & lines[1] & (behind ^ behind << kStride<1>)) |
                                (kStepsAlong[2] & lines[2] & (behind ^ behind << kStride<2>));
  Crossings crossings{crossed & behind, crossed & ~behind, {}};
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    // A crossing on a brick's lower face is its own, so both faces are tested from just below.
    const auto is_behind_at = [&](std::int32_t units) {
      return height + normal[axis] * (units - kUnitsPerVoxel / 2) - (normal[axis] > 0 ? 1 : 0) < 0;
    };
    const bool starts_behind = is_behind_at(0);
    crossings.lines[axis] = {(lines[axis] & 1) != 0 && starts_behind != is_behind_at(kUnitsPerBrick),
                             !starts_behind, starts_behind != ((behind & 1) != 0)};
  }
  return crossings;
}

VOXHOOD_HD inline Crossings crossings_of(const LocalTriangle& local) {
  std::uint64_t lines[3];
  if (local.has_short_edges) {
    mask::pierced_lines<std::int32_t>(local, lines);
  } else {
    mask::pierced_lines<std::int64_t>(local, lines);
  }
  return crossings_on(local, lines, [&](std::int64_t start) {
    return local.has_small_normal() ? mask::behind_plane<std::int32_t>(local.normal, start)
                                    : mask::behind_plane<std::int64_t>(local.normal, start);
  });
}

}  // namespace voxhood::detail
