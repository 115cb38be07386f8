#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "voxhood/detail/exec/strided_array.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood::detail {

/// An array of voxels or of world points.
struct Locations {
  GridSpace space;
  StridedArray array;
  bool are_points;

  /// Calls `body` with a value of the array's scalar type, so that loops need not branch on it.
  template <class Body>
  void with_scalar(Body body) const {
    if (!are_points) {
      body(std::int32_t{});
    } else if (array.scalar_bytes == sizeof(float)) {
      body(float{});
    } else {
      body(double{});
    }
  }

  template <class Scalar, Caching kCaching = Caching::keep>
  [[nodiscard]] VOXHOOD_HD Double3 position(std::size_t index) const {
    const auto along = [&](int axis) { return static_cast<double>(read<Scalar, kCaching>(index, axis)); };
    return {along(0), along(1), along(2)};
  }

  /// For work so heavy that the branch on the scalar type does not matter.
  [[nodiscard]] VOXHOOD_HD Double3 point(std::size_t index) const {
    return array.scalar_bytes == sizeof(float) ? position<float>(index) : position<double>(index);
  }

  template <class Scalar, Caching kCaching = Caching::keep>
  [[nodiscard]] VOXHOOD_HD Int3 voxel(std::size_t index) const {
    if constexpr (std::is_integral_v<Scalar>) {
      return {read<Scalar, kCaching>(index, 0), read<Scalar, kCaching>(index, 1),
              read<Scalar, kCaching>(index, 2)};
    } else {
      return space.voxel_at(position<Scalar, kCaching>(index));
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
