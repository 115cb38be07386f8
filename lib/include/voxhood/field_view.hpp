// Queries on a distance field for a single thread: in a kernel, or on the host for a CPU field. For batches,
// see field_queries.hpp.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/closest.hpp"
#include "voxhood/detail/field/ray_march.hpp"

namespace voxhood {

class FieldView;

namespace detail {
VOXHOOD_HD inline Sampler sampler_of(const FieldView& view);
}

/// A trivially copyable handle. It sees every later rebuild, but must not be used during one. It is valid
/// until its field grows, is assigned to or is destroyed.
class FieldView {
 public:
  /// The distance and its gradient at a world point, interpolated between the eight voxel centres around it.
  /// A Point is a Double3, or any vector that converts to one. One of floats is handled without doubles.
  template <class Point = Double3>
  [[nodiscard]] VOXHOOD_HD FieldSample sample(Point point) const {
    const detail::Sampler sampler(field_);
    return sampler.sample(sampler.locate(space_, point));
  }

  /// The gradient's direction, averaged over a voxel so that it is continuous. Zero where there is none.
  template <class Point = Double3>
  [[nodiscard]] VOXHOOD_HD Float3 normal(Point point) const {
    const detail::Sampler sampler(field_);
    return sampler.normal(sampler.locate(space_, point));
  }

  /// The distance that is stored for a voxel's centre, in world units. Beyond the band it is the band's
  /// width, with the right sign. Any coordinates are allowed.
  [[nodiscard]] VOXHOOD_HD float distance_at_voxel(Int3 voxel) const {
    return static_cast<float>(detail::BlockTable(field_).steps_at(voxel)) * field_.voxels_per_step *
           field_.voxel_size;
  }

  /// A voxel's position in the channels; kNoIndex if its brick does not reach into the band.
  [[nodiscard]] VOXHOOD_HD std::uint32_t index_of_voxel(Int3 voxel) const {
    return detail::BrickTable(field_.table).index_of(voxel);
  }

  template <class Point = Double3>
  [[nodiscard]] VOXHOOD_HD std::uint32_t index_of_point(Point point) const {
    return index_of_voxel(space_.voxel_at(point));
  }

  /// The channels of the nearest triangle. Those that the field does not keep are null. A voxel beyond the
  /// band has kNoId and a zero colour.
  [[nodiscard]] VOXHOOD_HD const AttributeArrays& attributes() const { return attributes_; }

  /// The velocity of the nearest triangle's nearest point, in world units, addressed as the attributes are.
  /// Null if the field does not keep velocities, and zero beyond the band. A vertex counts as at rest if its
  /// velocity is not finite, or is over 1e30 along an axis.
  [[nodiscard]] VOXHOOD_HD const Float3* velocities() const { return velocities_; }

  [[nodiscard]] VOXHOOD_HD const GridSpace& space() const { return field_.space; }

 private:
  friend class DistanceField;
  friend VOXHOOD_HD detail::Sampler detail::sampler_of(const FieldView& view);

  FieldView(const detail::StoredField& field, const AttributeArrays& attributes, const Float3* velocities)
      : field_(field), space_(field.space), attributes_(attributes), velocities_(velocities) {}

  detail::StoredField field_;
  detail::FloatSpace space_;
  AttributeArrays attributes_;
  const Float3* velocities_;
};

VOXHOOD_HD inline detail::Sampler detail::sampler_of(const FieldView& view) { return Sampler(view.field_); }

/// Where a ray first meets the surface on which the interpolated distance is zero. A ray with a number that
/// is not finite hits nothing, but its limit on distance may be infinite.
VOXHOOD_HD inline FieldHit cast_ray(const FieldView& field, const Ray& ray) {
  return detail::march_ray(detail::sampler_of(field), ray);
}

/// The nearest point of that surface. There is no hit for a point beyond the band.
VOXHOOD_HD inline FieldHit closest_point(const FieldView& field, Double3 point) {
  const detail::Sampler sampler = detail::sampler_of(field);
  return detail::closest_on_surface(sampler, sampler.locate(point));
}

}  // namespace voxhood
