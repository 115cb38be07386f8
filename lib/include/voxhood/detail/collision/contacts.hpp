// A shape's contacts come from the open faces, edges and corners of single voxels. deepest.hpp decides
// whether there is any, and how deep the deepest is.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/box_contacts.hpp"
#include "voxhood/detail/collision/deepest.hpp"
#include "voxhood/detail/collision/eight_bricks.hpp"
#include "voxhood/detail/collision/plane_borders.hpp"
#include "voxhood/detail/collision/round_contacts.hpp"

namespace voxhood::detail {

template <class Core>
VOXHOOD_HD RoundContacts<Core> contacts_of(const ContactFinder<Core::kMaxContactsInPlane>& finder,
                                           const Round<Core>& shape) {
  return {finder, shape};
}

VOXHOOD_HD inline BoxContacts contacts_of(const ContactFinder<TurnedBox::kMaxContactsInPlane>& finder,
                                          const TurnedBox& shape) {
  return {finder, shape};
}

/// Whether a full cube has full ones on all sides.
VOXHOOD_HD inline bool is_buried(const VoxelTree& tree, const Cube& cube) {
  BrickKey key = BrickKey::of_voxel(cube.low);
  while (key.level + 1 < cube.level) key = key.parent();
  VOXHOOD_NO_UNROLL
  for (int face = 0; face < kFaces; ++face) {
    const BrickKey beside = brick_beyond(key, face);
    if (!beside.is_in_range() || !tree.node(beside).is_full) return false;
  }
  return true;
}

/// The fast path for a small sphere. Returns false if the sphere is too large, or if its centre lies on the
/// plane between two slices of voxels, since both slices then face it.
VOXHOOD_HD inline bool add_small_sphere(const Round<PointCore>& sphere, RoundContacts<PointCore>& finder) {
  const VoxelTree& tree = *finder.tree;
  const VoxelRange range = VoxelRange::touching(tree, sphere.bounds().widened(finder.margin));
  if (range.is_empty) return true;
  if (!EightBricks::can_hold(range)) return false;
  const double outer_radius = (sphere.radius + finder.margin) * (1 + 1e-9);
  for (int axis = 0; axis < 3; ++axis) {
    const double at = sphere.middle()[axis];
    if (std::fabs(at - std::rint(at)) <= kFlat * outer_radius + 1e-8) return false;
  }
  EightBricks bricks(tree, range);
  bricks.keep_open_towards(tree.bounds().voxel_near(sphere.middle()));
  bricks.for_each(
      [&](Int3 voxel) {
        const Vec away = sphere.middle() - Cube{voxel, 0}.box().nearest_to(sphere.middle());
        return dot(away, away) <= outer_radius * outer_radius;
      },
      [&](Int3 voxel) { finder.add_open(voxel); });
  return true;
}

/// The voxels of a brick that may make a contact.
template <class Convex>
VOXHOOD_HD std::uint64_t candidates_in(const VoxelTree& tree, BrickKey key, const Convex& shape) {
  if constexpr (Convex::kCorners == 1) {
    return facing(tree, shape.middle()).node(key).cells;
  } else {
    CellsInLine in_line;
    VOXHOOD_NO_UNROLL
    for (int corner = 0; corner < Convex::kCorners; ++corner) {
      in_line.add(shape.corner(corner) - corner_of(key.voxel(0)));
    }
    return border_voxels(tree, key, in_line);
  }
}

/// A shape that engulfs much of a grid would spend long on useless contacts. So the search ends once it has
/// seen kMaxDeepCubes bricks and voxels that lie more than kDeep inside the shape and its margin.
inline constexpr std::uint32_t kMaxDeepCubes = 4096;
inline constexpr double kDeep = 16;

template <class Convex, class Finder>
VOXHOOD_HD void add_voxels(const Convex& shape, Finder& finder) {
  const VoxelTree& tree = *finder.tree;
  const Aabb around = shape.bounds().widened(finder.margin);
  const VoxelRange range = VoxelRange::touching(tree, around);
  std::uint32_t deep_cubes = 0;
  std::uint64_t candidates = 0;
  const auto visit = [&](const Cube& cube, bool is_full) {
    if (cube.level == 0 && !has_cell(candidates, cell_index(cube.low))) return TraversalAction::skip;
    const Gap gap = shape.gap_to(cube.box());
    if (gap.distance > finder.margin || (is_full && cube.level > 0 && is_buried(tree, cube))) {
      return TraversalAction::skip;
    }
    if (cube.level > 1) return TraversalAction::enter;
    if (finder.margin - gap.distance > kDeep && ++deep_cubes > kMaxDeepCubes) return TraversalAction::stop;
    if (cube.level == 0) {
      finder.add(cube.low, gap);
      return TraversalAction::skip;
    }
    const BrickKey key = BrickKey::of_voxel(cube.low);
    candidates = candidates_in(tree, key, shape) & range.cells_of(key);
    return candidates != 0 ? TraversalAction::enter : TraversalAction::skip;
  };
  walk_cubes(tree, around, {}, visit, /*visits_bricks=*/true);
}

/// Where the deepest contact lies, and where it points.
template <class Convex, class Finder>
VOXHOOD_HD Exit exit_for(const Deepest& deepest, const Convex& shape, const Finder& finder) {
  const VoxelTree& tree = *finder.tree;
  const auto& [distance, normal] = deepest.gap;
  Vec point = deepest.block.low;
  Int3 voxel = tree.bounds().voxel_near(point);
  if (!is_within(normal, 0)) {
    const Vec touching = shape.moved(normal * -distance).point_shared_with(deepest.block);
    point = part_facing(deepest.block, normal).nearest_to(touching);
    voxel = deepest.block.voxel_near(point);
    if (finder.is_open(voxel, normal)) return {point, normal, 0, voxel};
  }
  return cheapest_exit(tree, shape, point, voxel,
                       nearest_exit(tree, surroundings_of(tree), point, voxel, kFarthest));
}

/// Makes the deepest contact exactly as deep as the shape lies. One that claims more, and points elsewhere,
/// would push the shape out of the wrong side.
template <class Convex, class Finder>
VOXHOOD_HD void hold_to(const Deepest& deepest, const Convex& shape, Finder& finder) {
  constexpr double kSameWay = 0.75;  // A cosine.
  const double separation = deepest.gap.distance;
  const double slack = 1e-3 * std::fabs(separation) + 1e-7;
  if (std::fabs(finder.manifold.least_separation() - separation) > slack) {
    const Exit exit = exit_for(deepest, shape, finder);
    finder.manifold.remove_if([&](const auto& entry) {
      return entry.separation < separation - slack && dot(entry.normal, exit.normal) < kSameWay;
    });
    if (finder.manifold.least_separation() > separation + slack && !is_within(exit.normal, 0)) {
      auto entry = finder.entry(exit.voxel, exit.point, {separation, exit.normal}, kDeepestPart, Vec::all(1));
      entry.has_priority = true;
      finder.manifold.add(entry);
    }
  }
  finder.manifold.set_least_separation(separation);
}

/// A first round finds the contacts that touch, and a second those within the margin, which therefore never
/// displace the first.
template <class Convex, class Finder>
VOXHOOD_HD void add_contacts(const Convex& shape, Finder& finder) {
  const VoxelTree& tree = *finder.tree;
  const Vec center = shape.middle();
  const Exit from_center = tree.contains(center) ? nearest_exit(tree, center) : Exit{};
  const bool is_sunk = from_center.distance > 0;
  const double at_center = -from_center.distance - shape.inner_radius();
  const auto add_way_out = [&](const Exit& exit, double separation) {
    finder.manifold.add(finder.entry(exit.voxel, exit.point, {separation, exit.normal}, 0, exit.normal));
  };
  if constexpr (Convex::kCorners == 1) {
    if (is_sunk) return add_way_out(from_center, at_center);
    if (add_small_sphere(shape, finder)) return;
  }

  const double margin = finder.margin;
  Deepest deepest{};
  VOXHOOD_NO_UNROLL
  for (int round = 0; round < (margin > 0 ? 2 : 1); ++round) {
    finder.margin = round == 0 ? 0 : margin;
    const bool is_first = !deepest.exists;
    if (is_first) deepest = find_deepest(tree, shape, is_sunk ? at_center : finder.margin);
    if (is_sunk) {
      return add_way_out(cheapest_exit(tree, shape, center, tree.bounds().voxel_near(center), from_center),
                         deepest.gap.distance);
    }
    if (!deepest.exists) continue;
    add_voxels(shape, finder);
    if (is_first) hold_to(deepest, shape, finder);
    finder.manifold.take_only_gaps();
  }
}

template <class Convex>
VOXHOOD_HD std::uint32_t find_contacts(const VoxelTree& tree, const Convex& shape, double world_margin,
                                       Contact* contacts, std::uint32_t capacity) {
  const double margin = length_in_voxels(tree.space(), world_margin);
  if (!shape.is_valid() || margin < 0 || tree.is_empty()) return 0;
  using Kept = Manifold<Convex::kMaxContactsInPlane>;
  typename Kept::Entry entries[kMaxContacts];
  auto finder = contacts_of({&tree, margin, Kept(entries)}, shape);
  add_contacts(shape, finder);
  return finder.manifold.write(tree.space(), contacts, capacity);
}

}  // namespace voxhood::detail
