// A caller's voxels or points, as a back end takes them.
#pragma once

#include <cstddef>
#include <string>

#include "grid/locations.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/detail/exec/staging.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::detail {

inline Locations locations_of(const GridSpace& space, VoxelSpan voxels) {
  return {space, array_of(voxels), false};
}
inline Locations locations_of(const GridSpace& space, PointSpan points) {
  return {space, array_of(points), true};
}

inline PointSpan points_in(const StridedArray& array) {
  if (array.count == 0) return {};
  return array.scalar_bytes == sizeof(float) ? PointSpan(array.at<float>(0), array.count, array.stride)
                                             : PointSpan(array.at<double>(0), array.count, array.stride);
}

/// Points are numbered in 32 bits.
inline void check_point_count(std::size_t count) {
  constexpr std::size_t kMaxPoints = std::size_t{1} << 31;
  if (count > kMaxPoints) {
    throw Error("there are " + std::to_string(count) + " points; the limit is " + std::to_string(kMaxPoints));
  }
}

/// Locations in the back end's memory, for the length of a blocking call.
class StagedLocations {
 public:
  StagedLocations(const Context& context, const Locations& locations, std::string_view name)
      : array_(context, locations.array, name),
        locations_{locations.space, array_.get(), locations.are_points} {}

  [[nodiscard]] const Locations& get() const { return locations_; }

 private:
  StagedArray array_;
  Locations locations_;
};

}  // namespace voxhood::detail
