// Collision queries for a single thread: in a kernel, or on the host for a CPU grid. For batches, see
// collision_batches.hpp.
//
// A shape is a Sphere, a Capsule, a Box or an OrientedBox. A query with a negative size or a number that is
// not finite hits nothing; only a limit on distance may be infinite. With a filter, a grid without instance
// ids counts as empty.
//
// Rays, overlaps and closest points also take the types of float_shapes.hpp, and then work in single
// precision.
#pragma once

#include <concepts>
#include <cstdint>

#include "voxhood/detail/collision/contacts.hpp"
#include "voxhood/detail/collision/float_closest.hpp"
#include "voxhood/detail/collision/float_ray.hpp"
#include "voxhood/detail/collision/other_grid.hpp"
#include "voxhood/detail/collision/ray_cast.hpp"
#include "voxhood/detail/collision/sweep.hpp"

namespace voxhood {

/// The first voxel that a ray enters, or the one that it starts in.
VOXHOOD_HD inline Hit cast_ray(const GridView& grid, const Ray& ray, const InstanceFilter& filter = {}) {
  return detail::cast_ray</*kDescribes=*/true>(detail::VoxelTree(grid, filter), ray);
}

/// Whether cast_ray would hit.
VOXHOOD_HD inline bool ray_hits(const GridView& grid, const Ray& ray, const InstanceFilter& filter = {}) {
  return detail::cast_ray</*kDescribes=*/false>(detail::VoxelTree(grid, filter), ray).is_hit;
}

/// Whether a shape, or a PlacedGrid, meets any voxel. For a shape, touching counts.
template <detail::Overlappable Shape>
VOXHOOD_HD bool overlaps(const GridView& grid, const Shape& shape, const InstanceFilter& filter = {}) {
  const detail::FloatTree tree(grid, filter);
  return detail::has_overlap(tree, detail::overlap_test(tree, shape));
}

/// The number of voxels that the shape meets.
template <detail::Overlappable Shape>
VOXHOOD_HD std::uint64_t count_overlaps(const GridView& grid, const Shape& shape,
                                        const InstanceFilter& filter = {}) {
  const detail::FloatTree tree(grid, filter);
  return detail::count_overlaps(tree, detail::overlap_test(tree, shape));
}

/// Calls visit(Int3 voxel) for each voxel that the shape meets, in no particular order. `visit` may return
/// false to stop.
template <detail::Overlappable Shape, class Visit>
VOXHOOD_HD void for_each_overlap(const GridView& grid, const Shape& shape, Visit visit,
                                 const InstanceFilter& filter = {}) {
  const detail::FloatTree tree(grid, filter);
  detail::for_each_overlap(tree, detail::overlap_test(tree, shape), visit);
}

/// Moves a shape by `motion`, without rotating it, and finds where it first touches a voxel that it would
/// enter.
///
/// A shape that penetrates by less than 1/256 of a voxel can still slide or move away; a deeper one reports
/// Hit::started_inside. A radius or a half size below 1/128 of a voxel is raised to that. A grazing shape
/// stops less than one voxel before it touches.
template <detail::Shape Shape>
VOXHOOD_HD Hit sweep(const GridView& grid, const Shape& shape, Double3 motion,
                     const InstanceFilter& filter = {}) {
  return detail::sweep(detail::VoxelTree(grid, filter), detail::in_voxels(grid.space(), shape), motion);
}

/// Writes up to `capacity` of a shape's contacts, deepest first, and returns how many the shape has. A
/// contact may have a gap of up to `margin`, in world units.
///
/// A shape that overlaps a voxel has a penetrating contact, which no margin removes, and the deepest
/// contact's depth changes no faster than the shape moves. Faces between two set voxels make no contacts. In
/// one plane, a sphere has at most one contact, a capsule two and a box four. A shape whose centre is inside
/// a voxel has a single contact, towards its way out.
template <detail::Shape Shape>
VOXHOOD_HD std::uint32_t find_contacts(const GridView& grid, const Shape& shape, double margin,
                                       Contact* contacts, std::uint32_t capacity,
                                       const InstanceFilter& filter = {}) {
  return detail::find_contacts(detail::VoxelTree(grid, filter), detail::in_voxels(grid.space(), shape),
                               margin, contacts, capacity);
}

/// The point on any voxel that is nearest to the sphere's centre, if it lies within the radius. The radius
/// may be infinite. A centre in or on a voxel reports Hit::started_inside.
VOXHOOD_HD inline Hit closest_point(const GridView& grid, const Sphere& around,
                                    const InstanceFilter& filter = {}) {
  return detail::closest_point(detail::VoxelTree(grid, filter), around);
}

// These are templates so that a braced list still means a Ray or a Sphere.

template <std::same_as<FloatRay> Query>
VOXHOOD_HD FloatHit cast_ray(const GridView& grid, const Query& ray, const InstanceFilter& filter = {}) {
  const detail::FloatTree tree(grid, filter);
  return detail::with_index(tree, detail::cast_float_ray(tree, ray));
}

template <std::same_as<FloatRay> Query>
VOXHOOD_HD bool ray_hits(const GridView& grid, const Query& ray, const InstanceFilter& filter = {}) {
  return static_cast<bool>(detail::cast_float_ray(detail::FloatTree(grid, filter), ray));
}

template <std::same_as<FloatSphere> Query>
VOXHOOD_HD FloatHit closest_point(const GridView& grid, const Query& around,
                                  const InstanceFilter& filter = {}) {
  const detail::FloatTree tree(grid, filter);
  return detail::with_index(tree, detail::closest_float_point(tree, around));
}

}  // namespace voxhood
