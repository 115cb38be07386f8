// The queries of field_collision.hpp in batches, with one answer for each shape. queries.hpp explains the
// plain and the _async form. They throw for a margin that is negative or not finite.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "voxhood/convex_hull.hpp"
#include "voxhood/distance_field.hpp"
#include "voxhood/field_contact.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {

/// Converts from a contiguous container of points, or of one kind of shape.
using FieldShapeSpan =
    std::variant<PointSpan, std::span<const Sphere>, std::span<const Capsule>, std::span<const Box>,
                 std::span<const OrientedBox>, std::span<const Cylinder>, std::span<const Triangle>,
                 std::span<const PlacedHull>>;

FieldContacts find_contacts(const DistanceField& field, const FieldShapeSpan& shapes, double margin = 0,
                            Stream stream = nullptr);

/// `counts` gets each shape's number of contacts. `contacts` is divided into equal rows of up to
/// kMaxContacts, one for each shape, and a row gets its shape's deepest contacts.
void find_contacts_async(const DistanceField& field, const FieldShapeSpan& shapes, double margin,
                         std::span<std::uint32_t> counts, std::span<FieldContact> contacts,
                         Stream stream = nullptr);

std::vector<FieldContact> deepest_contacts(const DistanceField& field, const FieldShapeSpan& shapes,
                                           double margin = 0, Stream stream = nullptr);
void deepest_contacts_async(const DistanceField& field, const FieldShapeSpan& shapes, double margin,
                            std::span<FieldContact> contacts, Stream stream = nullptr);

/// 1 for each shape that touches the surface or lies inside, 0 for the others.
std::vector<std::uint8_t> overlaps(const DistanceField& field, const FieldShapeSpan& shapes,
                                   Stream stream = nullptr);
void overlaps_async(const DistanceField& field, const FieldShapeSpan& shapes, std::span<std::uint8_t> answers,
                    Stream stream = nullptr);

/// There must be a motion for each shape.
std::vector<FieldHit> sweep(const DistanceField& field, const FieldShapeSpan& shapes, PointSpan motions,
                            Stream stream = nullptr);
void sweep_async(const DistanceField& field, const FieldShapeSpan& shapes, PointSpan motions,
                 std::span<FieldHit> hits, Stream stream = nullptr);

}  // namespace voxhood
