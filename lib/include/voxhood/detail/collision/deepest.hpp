// How deep a shape lies in a grid: the greatest of three measures.
//   blocks   its penetration of any one voxel or block of voxels
//   corners  how far a corner lies from the nearest empty voxel
//   walls    how far it sticks through a flat wall, up to how far that wall extends all round it
// None exceeds the shortest move that frees the shape, and none changes faster than the shape moves. The
// contacts of single voxels have neither property, so contacts.hpp holds them to this depth.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/exits.hpp"

namespace voxhood::detail {

struct Deepest {
  bool exists;
  Gap gap;  ///< Has no normal for a corner.

  /// The set voxels that the gap is measured to. For a corner, that point alone.
  Aabb block;
};

/// The bounds of a level-0 brick's voxels, relative to its lowest corner. The mask must not be zero.
VOXHOOD_HD inline Aabb bounds_of_cells(std::uint64_t cells) {
  const auto flat = static_cast<std::uint32_t>(cells | cells >> 16 | cells >> 32 | cells >> 48) & 0xffff;
  const std::uint32_t row = (flat | flat >> 4 | flat >> 8 | flat >> 12) & 0xf;
  const auto corner = [](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    return Vec{{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)}};
  };
  return {corner(lowest_bit(row), lowest_bit(flat) / 4, lowest_bit(cells) / 16),
          corner(highest_bit(row), highest_bit(flat) / 4, highest_bit(cells) / 16) + Vec::all(1)};
}

/// A shape lies no deeper in a part of a box than in the whole, which prunes the search.
template <class Convex>
VOXHOOD_HD void deepen_by_blocks(const VoxelTree& tree, const Convex& shape, Deepest& deepest) {
  const Aabb around = shape.bounds().widened(larger(deepest.gap.distance, 0.0));
  const auto visit = [&](const Cube& cube, bool is_full) {
    Aabb box = cube.box();
    if (cube.level == 1 && !is_full) {
      const std::uint64_t cells = tree.child(BrickKey::of_voxel(cube.low)).cells;
      const Aabb within = bounds_of_cells(cells);
      const Vec size = within.high - within.low;
      box = {box.low + within.low, box.low + within.high};
      is_full = size[0] * size[1] * size[2] == count_bits(cells);
    }
    // On a floor, the normal that is known already rules out nearly every box.
    const Vec& known = deepest.gap.normal;
    const double along_known = dot(known, shape.middle() - box.center()) -
                               dot(absolute(known), box.half_size()) - shape.extent_along(known);
    if (deepest.exists && along_known >= deepest.gap.distance) return TraversalAction::skip;
    const Gap gap = shape.separation_from(box);
    if (gap.distance > deepest.gap.distance || (deepest.exists && gap.distance == deepest.gap.distance)) {
      return TraversalAction::skip;
    }
    if (!is_full) return TraversalAction::enter;
    deepest = {true, gap, box};
    return TraversalAction::skip;
  };
  walk_cubes(tree, around, {}, visit, /*visits_bricks=*/true);
}

template <class Convex>
VOXHOOD_HD void deepen_by_corners(const VoxelTree& tree, const Convex& shape, Deepest& deepest) {
  VOXHOOD_NO_UNROLL
  for (int number = 0; number < Convex::kCorners; ++number) {
    const Vec corner = shape.corner(number);
    const double known = -deepest.gap.distance - shape.corner_radius();
    // On a floor, the second lookup shows that the corner is no deeper.
    if (!tree.contains(corner) || !tree.contains(corner + deepest.gap.normal * (known + 1e-9))) continue;
    const double depth = nearest_exit(tree, corner).distance;
    if (depth > known) deepest = {true, {-depth - shape.corner_radius(), {}}, {corner, corner}};
  }
}

/// How far a slice of set voxels extends beyond a rectangle in its middle plane, between `least` and `most`.
VOXHOOD_HD VOXHOOD_NO_INLINE inline double clearance_around(VoxelTree tree, const Aabb& rectangle,
                                                            const Vec& sideways, double least, double most) {
  const auto overhang = [&](const Vec& low, const Vec& high) {
    return Vec::from([&](int axis) { return sideways[axis] > 0 ? smaller(low[axis], high[axis]) : DBL_MAX; });
  };
  const Aabb bounds = tree.bounds();
  double clearance =
      smaller(most, smallest(overhang(rectangle.low - bounds.low, bounds.high - rectangle.high)));
  if (clearance <= least) return least;
  const Aabb around{rectangle.low - sideways * clearance, rectangle.high + sideways * clearance};
  walk_cubes(EmptyVoxels{&tree, bounds}, around, {}, [&](const Cube& cube, bool is_full) {
    const Aabb box = cube.box();
    const double distance = larger(largest(box.low - rectangle.high), largest(rectangle.low - box.high));
    if (distance >= clearance) return TraversalAction::skip;
    if (!is_full) return TraversalAction::enter;
    clearance = distance;
    return clearance <= least ? TraversalAction::stop : TraversalAction::skip;
  });
  return larger(clearance, least);
}

/// Any wall that extends all round a shape also lies on one of the three lines through its centre.
VOXHOOD_HD VOXHOOD_NO_INLINE inline void deepen_by_walls(VoxelTree tree, const Aabb& bounds,
                                                         Deepest& deepest) {
  const Vec center = bounds.center();
  VOXHOOD_NO_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const Vec up = face_normal(2 * axis + 1);
    const Vec sideways = Vec::all(1) - up;
    const auto height = [&](const Vec& point) { return dot(point, up); };
    const auto at_height = [&](const Vec& point, double new_height) {
      return Vec::from([&](int other) { return other == axis ? new_height : point[other]; });
    };
    const Aabb line{at_height(center, height(bounds.low)), at_height(center, height(bounds.high))};
    walk_cubes(tree, line, {}, [&](const Cube& cube, bool /*is_full*/) {
      const double bottom = height(cube.box().low);
      const double rise = height(cube.box().high) - height(bounds.low);
      const double fall = height(bounds.high) - bottom;
      const double known = -deepest.gap.distance;
      if (smaller(rise, fall) <= known + 1e-9) return TraversalAction::skip;
      if (cube.level > 0) return TraversalAction::enter;
      const Aabb middle{at_height(bounds.low, bottom + 0.5), at_height(bounds.high, bottom + 0.5)};
      if (const double depth = clearance_around(tree, middle, sideways, known, smaller(rise, fall));
          depth > known) {
        const Aabb wall{Vec::from([&](int other) { return std::floor(middle.low[other]); }),
                        Vec::from([&](int other) { return std::floor(middle.high[other]) + 1; })};
        deepest = {true, {-depth, face_normal(2 * axis + (rise <= fall ? 1 : 0))}, wall};
      }
      return TraversalAction::skip;
    });
  }
}

/// Exists only if the separation is at most `limit`, and is that limit otherwise. The shape's centre must be
/// outside the voxels, or else count in the limit.
template <class Convex>
VOXHOOD_HD Deepest find_deepest(const VoxelTree& tree, const Convex& shape, double limit) {
  Deepest deepest{false, {limit, {}}, {}};
  deepen_by_blocks(tree, shape, deepest);
  if constexpr (Convex::kCorners > 1) {
    if (deepest.gap.distance < 0 || (deepest.exists && deepest.gap.distance == 0)) {
      deepen_by_corners(tree, shape, deepest);
      deepen_by_walls(tree, shape.bounds(), deepest);
    }
  }
  return deepest;
}

}  // namespace voxhood::detail
