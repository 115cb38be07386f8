#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "voxhood/detail/exec/strided_array.hpp"
#include "voxhood/detail/float_space.hpp"

namespace voxhood::detail {

/// An array of voxels or of world points.
struct Locations {
  FloatSpace space;
  StridedArray array;
  bool are_points;

  /// Calls `body` with a value of the array's scalar type, so that loops need not branch on it.
  template <class Body>
  void with_scalar(Body body) const {
    if (!are_points) {
      body(std::int32_t{});
    } else if (has_floats()) {
      body(float{});
    } else {
      body(double{});
    }
  }

  /// In the array's own precision.
  template <class Scalar, Caching kCaching = Caching::keep>
  [[nodiscard]] VOXHOOD_HD Triple<Scalar> element(std::size_t index) const {
    return Triple<Scalar>::from([&, this](int axis) { return read<Scalar, kCaching>(index, axis); });
  }

  template <class Scalar, Caching kCaching = Caching::keep>
  [[nodiscard]] VOXHOOD_HD Double3 position(std::size_t index) const {
    return Doubles::of(element<Scalar, kCaching>(index));
  }

  [[nodiscard]] VOXHOOD_HD bool has_floats() const { return array.scalar_bytes == sizeof(float); }

  /// For work so heavy that the branch on the scalar type does not matter.
  [[nodiscard]] VOXHOOD_HD Double3 point(std::size_t index) const {
    return has_floats() ? position<float>(index) : position<double>(index);
  }

  template <class Scalar, Caching kCaching = Caching::keep>
  [[nodiscard]] VOXHOOD_HD Int3 voxel(std::size_t index) const {
    if constexpr (std::is_integral_v<Scalar>) {
      return element<Scalar, kCaching>(index);
    } else {
      return space.voxel_at(element<Scalar, kCaching>(index));
    }
  }

 private:
  template <class Scalar, Caching kCaching>
  [[nodiscard]] VOXHOOD_HD Scalar read(std::size_t index, int axis) const {
    const Scalar* const scalar = array.at<Scalar>(index) + axis;
    return kCaching == Caching::once ? load_constant<Caching::once>(scalar) : *scalar;
  }
};

}  // namespace voxhood::detail
