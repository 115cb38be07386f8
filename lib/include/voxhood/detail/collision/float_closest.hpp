// The closest voxel, in single precision. The search always enters a brick's nearest cell first, so that it
// soon has a tight bound, and leaves a brick as soon as its nearest remaining cell is past that bound.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "voxhood/detail/collision/anchored_shapes.hpp"
#include "voxhood/detail/table/nearest_cell.hpp"

namespace voxhood::detail {

/// False if no full cube lies within the sphere. The range is the sphere's, and must not be empty.
VOXHOOD_HD inline bool find_nearest_cube(const VoxelTree& tree, const AnchoredSphere& sphere,
                                         const VoxelRange& range, Cube& found) {
  // The bricks that cover the range are taken as the cells of one more brick, which need not be aligned.
  const TopBricks tops = TopBricks::covering(range, /*visits_bricks=*/false);
  const std::uint32_t top = tops.lowest.level + 1;
  BrickKey first = tops.lowest;  // The current brick's lowest cell, as a brick; its level is unused.
  std::uint32_t level = top;
  std::uint64_t above[kLevels + 1];
  std::uint64_t left = tops.cells;
  // One step past the squared radius, so that a voxel at the radius counts as nearer.
  auto bound = with_same_bits<float>(with_same_bits<std::uint32_t>(sphere.radius * sphere.radius) + 1);
  bool is_found = false;
  while (true) {
    const auto voxel_of = [&](const Ints& cell) {
      return (Ints::of(first) + cell) * (1 << 2 * level) - Ints::all(kCoordinateLimit);
    };
    const NearestCell nearest = nearest_cell(left, sphere.anchor.corner_of(voxel_of({})),
                                             static_cast<float>(1 << 2 * level), sphere.anchor.offset);
    if (nearest.squared_distance < bound) {
      const Ints cell = cell_offset(nearest.cell);
      const auto at = Triple<std::uint32_t>::of(Ints::of(first) + cell);
      const BrickKey key{at.x, at.y, at.z, level - 1};
      Node below{kAllCells, true};
      if (level > 0) below = level == top ? tree.node(key) : tree.child(key);
      if (!below.is_full) {
        above[level--] = left ^ std::uint64_t{1} << nearest.cell;
        first = key.child(0);
        left = below.cells;
        continue;
      }
      bound = nearest.squared_distance;
      found = {voxel_of(cell), level};
      is_found = true;
    }
    do {
      if (level == top) return is_found;
      left = above[++level];
      first = {first.x >> 4 << 2, first.y >> 4 << 2, first.z >> 4 << 2, 0};
      if (level == top) first = tops.lowest;
    } while (left == 0);
  }
}

/// Leaves out the hit's index.
VOXHOOD_HD inline FloatHit closest_float_point(const FloatTree& tree, const FloatSphere& around) {
  // The search goes a little farther, and the hit is checked against the radius afterwards.
  constexpr float kSlack = 0x1p-20F;
  const FloatSpace& space = tree.float_space();
  const float radius = smaller(around.radius, FLT_MAX);
  auto test = overlap_test(tree, FloatSphere{around.center, radius});
  if (!test.is_valid()) return {};
  test.shape.radius = test.shape.radius * (1 + kSlack) + kSlack;
  const VoxelRange range = test.range_in(tree);
  Cube cube{};
  if (range.is_empty || !find_nearest_cube(tree, test.shape, range, cube)) return {};

  const AnchoredPoint& center = test.shape.anchor;
  const FloatAabb box = box_from(center, VoxelRange::of(cube));
  const Floats point = box.nearest_to(center.offset);
  const Floats away = center.offset - point;
  const float distance = space.length_in_world(away.length());
  if (distance > radius) return {};
  const Floats corner = point.floor().clamped(box.low, box.high - Floats::all(1));
  const Ints voxel = center.voxel + Ints::of(corner);
  return {distance, space.in_world({voxel, point - corner}).narrowed(), away.unit().narrowed(), kNoIndex,
          voxel};
}

}  // namespace voxhood::detail
