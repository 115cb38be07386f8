#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

#include "voxhood/detail/device.hpp"
#include "voxhood/detail/strided_array.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood::detail {

/// Voxels or world points to look up, and where the answers go.
struct LookupBatch {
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

/// Throws unless there is room for the answers, and the back end can reach both arrays.
inline LookupBatch checked_batch(Device& device, const GridSpace& space, const StridedArray& queries,
                                 bool are_points, std::span<std::uint8_t> answers) {
  if (answers.size() < queries.count) {
    throw Error(std::to_string(queries.count) + " queries have room for only " +
                std::to_string(answers.size()) + " answers");
  }
  if (queries.count > 0) {
    device.require_reachable(queries.first, "the array of queries");
    device.require_reachable(answers.data(), "the array of answers");
  }
  return {space, queries, are_points, answers.data()};
}

}  // namespace voxhood::detail
