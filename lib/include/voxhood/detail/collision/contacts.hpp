#pragma once

#include <cstdint>

#include "voxhood/detail/collision/box_contacts.hpp"
#include "voxhood/detail/collision/closest.hpp"
#include "voxhood/detail/collision/round_contacts.hpp"

namespace voxhood::detail {

template <class Core>
VOXHOOD_HD RoundContacts<Core> contacts_of(const ContactFinder<Core::kMostContactsInPlane>& finder,
                                           const Round<Core>& shape) {
  return {finder, shape};
}

VOXHOOD_HD inline BoxContacts contacts_of(const ContactFinder<TurnedBox::kMostContactsInPlane>& finder,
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
  finder.manifold.add(finder.entry(voxel, exit, {-depth - shape.reach_along(normal), normal}, 0, normal));
  return true;
}

template <class Convex>
VOXHOOD_HD std::uint32_t find_contacts(const VoxelTree& tree, const Convex& shape, double world_margin,
                                       Contact* contacts, std::uint32_t room) {
  const double margin = length_in_voxels(tree.space(), world_margin);
  if (!shape.is_sound() || margin < 0 || tree.is_empty()) return 0;
  using Kept = Manifold<Convex::kMostContactsInPlane>;
  typename Kept::Entry entries[kMaxContacts];
  auto finder = contacts_of({&tree, margin, Kept(entries)}, shape);
  if (!add_way_out(shape, finder)) {
    const Aabb bounds = shape.bounds();
    const Aabb around{bounds.low - Vec::all(margin), bounds.high + Vec::all(margin)};
    const auto visit = [&](const Cube& cube, bool is_full) {
      const Gap gap = shape.gap_to(cube.box());
      if (gap.distance > margin || (is_full && cube.level > 0 && is_buried(tree, cube))) return Then::go_on;
      if (cube.level == 0) finder.add(cube.low, gap);
      return Then::enter;
    };
    if constexpr (Convex::kMostContactsInPlane == 1) {
      walk_cubes(facing(tree, shape.middle()), around, {}, visit);
    } else {
      walk_cubes(tree, around, {}, visit);
    }
    finder.finish();
  }
  return finder.manifold.write(tree.space(), contacts, room);
}

}  // namespace voxhood::detail
