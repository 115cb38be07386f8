// The queries of collision.hpp in batches, with one answer for each query. queries.hpp explains the plain and
// the _async form. They throw if given a filter for a grid without instance ids.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "voxhood/contact.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/hit.hpp"
#include "voxhood/shapes.hpp"
#include "voxhood/spans.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {

/// Converts from a contiguous container of one kind of shape.
using ShapeSpan = std::variant<std::span<const Sphere>, std::span<const Capsule>, std::span<const Box>,
                               std::span<const OrientedBox>>;

std::vector<Hit> cast_rays(const Grid& grid, std::span<const Ray> rays, const InstanceFilter& filter = {},
                           Stream stream = nullptr);
void cast_rays_async(const Grid& grid, std::span<const Ray> rays, std::span<Hit> hits,
                     const InstanceFilter& filter = {}, Stream stream = nullptr);

/// 1 for each ray that hits, 0 for the others.
std::vector<std::uint8_t> rays_hit(const Grid& grid, std::span<const Ray> rays,
                                   const InstanceFilter& filter = {}, Stream stream = nullptr);
void rays_hit_async(const Grid& grid, std::span<const Ray> rays, std::span<std::uint8_t> answers,
                    const InstanceFilter& filter = {}, Stream stream = nullptr);

/// 1 for each shape that meets a voxel, 0 for the others.
std::vector<std::uint8_t> overlaps(const Grid& grid, const ShapeSpan& shapes,
                                   const InstanceFilter& filter = {}, Stream stream = nullptr);
void overlaps_async(const Grid& grid, const ShapeSpan& shapes, std::span<std::uint8_t> answers,
                    const InstanceFilter& filter = {}, Stream stream = nullptr);

std::vector<std::uint64_t> count_overlaps(const Grid& grid, const ShapeSpan& shapes,
                                          const InstanceFilter& filter = {}, Stream stream = nullptr);
void count_overlaps_async(const Grid& grid, const ShapeSpan& shapes, std::span<std::uint64_t> counts,
                          const InstanceFilter& filter = {}, Stream stream = nullptr);

/// Tests `other` against `grid` in each of the poses, as a PlacedGrid. Each pose takes one thread.
std::vector<std::uint8_t> overlaps(const Grid& grid, const Grid& other, std::span<const Transform> poses,
                                   const InstanceFilter& filter = {}, Stream stream = nullptr);
void overlaps_async(const Grid& grid, const Grid& other, std::span<const Transform> poses,
                    std::span<std::uint8_t> answers, const InstanceFilter& filter = {},
                    Stream stream = nullptr);

/// The voxels of `grid` that `other` overlaps in one pose, listed as by list_voxels. All threads share the
/// work. Throws if the pose is not rigid.
std::vector<Int3> list_overlaps(const Grid& grid, const Grid& other, const Transform& pose,
                                const InstanceFilter& filter = {}, Stream stream = nullptr);
void list_overlaps_async(const Grid& grid, const Grid& other, const Transform& pose, std::span<Int3> voxels,
                         std::uint64_t* count, const InstanceFilter& filter = {}, Stream stream = nullptr);

/// There must be a motion for each shape.
std::vector<Hit> sweep(const Grid& grid, const ShapeSpan& shapes, PointSpan motions,
                       const InstanceFilter& filter = {}, Stream stream = nullptr);
void sweep_async(const Grid& grid, const ShapeSpan& shapes, PointSpan motions, std::span<Hit> hits,
                 const InstanceFilter& filter = {}, Stream stream = nullptr);

std::vector<std::vector<Contact>> find_contacts(const Grid& grid, const ShapeSpan& shapes, double margin = 0,
                                                const InstanceFilter& filter = {}, Stream stream = nullptr);

/// `counts` gets each shape's number of contacts. `contacts` is divided into equal rows of up to
/// kMaxContacts, one for each shape, and a row gets its shape's deepest contacts.
void find_contacts_async(const Grid& grid, const ShapeSpan& shapes, double margin,
                         std::span<std::uint32_t> counts, std::span<Contact> contacts,
                         const InstanceFilter& filter = {}, Stream stream = nullptr);

std::vector<Hit> closest_points(const Grid& grid, std::span<const Sphere> around,
                                const InstanceFilter& filter = {}, Stream stream = nullptr);
void closest_points_async(const Grid& grid, std::span<const Sphere> around, std::span<Hit> hits,
                          const InstanceFilter& filter = {}, Stream stream = nullptr);

}  // namespace voxhood
