// Collision queries on a distance field for a single thread: in a kernel, or on the host for a CPU field. For
// batches, see field_collision_batches.hpp and field_bodies.hpp.
//
// A shape is a Sphere, a Capsule, a Box, an OrientedBox, a Cylinder, a Triangle or a PlacedHull. A point is a
// Sphere without a radius. A query finds nothing if it has a negative size or a number that is not finite, or
// if its shape is larger than the range of coordinates.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/field_pair.hpp"
#include "voxhood/detail/field/contact/sweep.hpp"
#include "voxhood/placed_field.hpp"

namespace voxhood {

/// Writes up to `capacity` of a shape's contacts, deepest first, and returns how many the shape has. A
/// contact may have a gap of up to `margin`, in world units.
///
/// Contacts whose normals lie within 25 degrees make a patch. A sphere has one contact for each patch. Any
/// other shape has up to four that span it, and the patch's deepest if that is none of them.
template <detail::FieldShape Shape>
VOXHOOD_HD std::uint32_t find_contacts(const FieldView& field, const Shape& shape, double margin,
                                       FieldContact* contacts, std::uint32_t capacity) {
  using namespace detail::smooth;
  const detail::Sampler sampler = detail::sampler_of(field);
  return detail::smooth::find_contacts<detail::Solo>(field, place(sampler, shape),
                                                     margin_in_voxels(sampler.field(), margin), Extent::all,
                                                     contacts, capacity);
}

/// The deepest contact alone, which is much cheaper for a sphere whose centre lies in the band. For a shape
/// that lies deep inside, it shows the way out.
template <detail::FieldShape Shape>
VOXHOOD_HD FieldContact deepest_contact(const FieldView& field, const Shape& shape, double margin = 0) {
  using namespace detail::smooth;
  const detail::Sampler sampler = detail::sampler_of(field);
  FieldContact deepest;
  detail::smooth::find_contacts<detail::Solo>(
      field, place(sampler, shape), margin_in_voxels(sampler.field(), margin), Extent::deepest, &deepest, 1);
  return deepest;
}

/// Whether a shape touches the field's surface, or lies inside it.
template <detail::FieldShape Shape>
VOXHOOD_HD bool overlaps(const FieldView& field, const Shape& shape) {
  return static_cast<bool>(deepest_contact(field, shape));
}

/// Moves a shape by `motion`, without rotating it, and finds where it first touches the surface that it would
/// enter. The hit's distance is how far it went, and its normal points to the shape.
///
/// A shape that penetrates by less than 1/32 of a voxel can still slide or move away. A deeper one reports
/// FieldHit::started_inside, with the point and normal of its deepest contact.
template <detail::FieldShape Shape>
VOXHOOD_HD FieldHit sweep(const FieldView& field, const Shape& shape, Double3 motion) {
  const detail::Sampler sampler = detail::sampler_of(field);
  return detail::smooth::sweep<detail::Solo>(sampler, detail::smooth::place(sampler, shape), motion);
}

/// The contacts between two fields, as for a shape, but only as far as both bands reach. The points lie on
/// the first field and have its instance ids, the normals point to the second, and all is in the common world
/// space. A velocity is the first surface's less the second's, without the bodies' own motion.
VOXHOOD_HD inline std::uint32_t find_contacts(const PlacedField& first, const PlacedField& second,
                                              double margin, FieldContact* contacts, std::uint32_t capacity) {
  return detail::smooth::find_contacts<detail::Solo>(
      {&first.field, {&first.transform}}, {&second.field, {&second.transform}}, margin, contacts, capacity);
}

}  // namespace voxhood
