#pragma once

#include <cstdint>

#include "voxhood/detail/collision/box_contacts.hpp"
#include "voxhood/detail/collision/closest.hpp"
#include "voxhood/detail/collision/eight_bricks.hpp"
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
  for (int face = 0; face < 6; ++face) {
    const Vec beside = corner_of(cube.low) + face_normal(face) * (1 << 2 * cube.level);
    if (!tree.contains(beside)) return false;
    BrickKey key = BrickKey::of_voxel(tree.bounds().voxel_near(beside));
    while (key.level + 1 < cube.level) key = key.parent();
    if (!tree.node(key).is_full) return false;
  }
  return true;
}

/// Adds the one contact of a shape whose centre is in a voxel: towards the nearest empty one.
template <class Convex, class Finder>
VOXHOOD_HD bool add_way_out(const Convex& shape, Finder& finder) {
  const VoxelTree& tree = *finder.tree;
  const Vec center = shape.middle();
  if (!tree.contains(center)) return false;
  const Nearest way = nearest_cube(EmptyVoxels{&tree}, center, kFarthest);
  if (!way.exists) return false;
  const Vec exit = way.cube.box().nearest_to(center);
  const auto [normal, depth] = Heading::of(exit - center);
  if (depth == 0) return false;  // It lies on the surface.
  const Int3 voxel = tree.bounds().voxel_near(exit - normal * smaller(depth, 1e-3));
  finder.manifold.add(finder.entry(voxel, exit, {-depth - shape.extent_along(normal), normal}, 0, normal));
  return true;
}

/// The fast path for a small sphere. Returns false if the sphere is too large, or if its centre lies on the
/// plane between two slices of voxels, since both slices then face it.
VOXHOOD_HD inline bool add_small_sphere(const Round<PointCore>& sphere, const Aabb& around,
                                        RoundContacts<PointCore>& finder) {
  const VoxelTree& tree = *finder.tree;
  const VoxelRange range = VoxelRange::touching(tree, around);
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

/// A shape that engulfs much of a grid would spend long on useless contacts. So once kMaxDeepVoxels voxels
/// lie more than kDeep inside the shape and its margin, the traversal looks only for deeper ones.
inline constexpr std::uint32_t kMaxDeepVoxels = 4096;
inline constexpr double kDeep = 16;

template <class Tree, class Convex, class Finder>
VOXHOOD_HD void add_voxels(const Tree& candidates, const Convex& shape, const Aabb& around, Finder& finder) {
  double deepest = DBL_MAX;
  std::uint32_t deep_voxels = 0;
  walk_cubes(candidates, around, {}, [&](const Cube& cube, bool is_full) {
    const Gap gap = shape.gap_to(cube.box());
    if (gap.distance > finder.margin || (deep_voxels > kMaxDeepVoxels && gap.distance >= deepest) ||
        (is_full && cube.level > 0 && is_buried(*finder.tree, cube))) {
      return TraversalAction::skip;
    }
    if (cube.level > 0) return TraversalAction::enter;
    deepest = smaller(deepest, gap.distance);
    if (finder.margin - gap.distance > kDeep) ++deep_voxels;
    finder.add(cube.low, gap);
    return TraversalAction::skip;
  });
  finder.finish();
}

template <class Convex>
VOXHOOD_HD std::uint32_t find_contacts(const VoxelTree& tree, const Convex& shape, double world_margin,
                                       Contact* contacts, std::uint32_t capacity) {
  const double margin = length_in_voxels(tree.space(), world_margin);
  if (!shape.is_valid() || margin < 0 || tree.is_empty()) return 0;
  using Kept = Manifold<Convex::kMaxContactsInPlane>;
  typename Kept::Entry entries[kMaxContacts];
  auto finder = contacts_of({&tree, margin, Kept(entries)}, shape);
  if (!add_way_out(shape, finder)) {
    const Aabb bounds = shape.bounds();
    const Aabb around{bounds.low - Vec::all(margin), bounds.high + Vec::all(margin)};
    if constexpr (Convex::kMaxContactsInPlane > 1) {
      add_voxels(tree, shape, around, finder);
    } else if (!add_small_sphere(shape, around, finder)) {
      add_voxels(facing(tree, shape.middle()), shape, around, finder);
    }
  }
  return finder.manifold.write(tree.space(), contacts, capacity);
}

}  // namespace voxhood::detail
