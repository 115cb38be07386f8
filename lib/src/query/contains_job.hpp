#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "voxhood/detail/strided_array.hpp"
#include "voxhood/grid_view.hpp"

namespace voxhood::detail {

/// A batch of lookups.
struct ContainsJob {
  const TableHeader* table;
  GridSpace space;
  StridedArray queries;
  bool are_points;
  std::uint8_t* answers;

  /// Calls `body` with a value of the queries' scalar type, so that loops need not branch on it.
  template <class Body>
  void with_scalar(Body body) const {
    if (!are_points) {
      body(std::int32_t{});
    } else if (queries.scalar_bytes == sizeof(float)) {
      body(float{});
    } else {
      body(double{});
    }
  }

  template <class Scalar>
  [[nodiscard]] VOXHOOD_HD Int3 voxel(std::size_t index) const {
    const auto* xyz = queries.at<Scalar>(index);
    if constexpr (std::is_integral_v<Scalar>) {
      return {xyz[0], xyz[1], xyz[2]};
    } else {
      return space.voxel_at({xyz[0], xyz[1], xyz[2]});
    }
  }
};

}  // namespace voxhood::detail
