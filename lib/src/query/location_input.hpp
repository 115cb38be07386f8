// A caller's voxels or points, as a back end takes them.
#pragma once

#include <cstddef>
#include <string>

#include "grid/locations.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/detail/staging.hpp"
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
  constexpr std::size_t kMostPoints = std::size_t{1} << 31;
  if (count > kMostPoints) {
    throw Error("there are " + std::to_string(count) + " points; the limit is " +
                std::to_string(kMostPoints));
  }
}

/// Locations in the back end's memory, for the length of a blocking call.
class StagedLocations {
 public:
  StagedLocations(const Locations& locations, MemoryResource& memory, Stream stream)
      : locations_(locations),
        room_(staging_bytes(device_for(memory.backend()), locations.array), memory, stream) {
    locations_.array = staged(device_for(memory.backend()), locations.array, room_.data(), stream);
  }

  [[nodiscard]] const Locations& get() const { return locations_; }

 private:
  Locations locations_;
  Buffer<std::byte> room_;
};

}  // namespace voxhood::detail
