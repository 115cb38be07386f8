#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/vector.hpp"

namespace voxhood {

/// A grid can hold every voxel whose coordinates lie in [-kCoordinateLimit, kCoordinateLimit).
inline constexpr std::int32_t kCoordinateLimit = 1 << 21;

/// Places the voxels in the world: voxel (i, j, k) is the half-open cube whose lowest corner is origin +
/// voxel_size * (i, j, k).
struct GridSpace {
  double voxel_size = 1;
  Double3 origin{};

  /// The space with its origin at box.min in which the box's longest side, both ends included, spans voxels 0
  /// to resolution - 1. Throws if the box has no extent or the resolution is out of range.
  static GridSpace fit(const Box& box, std::int32_t resolution);

  /// The voxel that holds a world point. A coordinate that is out of range or not a number becomes
  /// kCoordinateLimit, where no voxel is set.
  [[nodiscard]] VOXHOOD_HD Int3 voxel_at(Double3 point) const {
    return {cell_at(point.x - origin.x), cell_at(point.y - origin.y), cell_at(point.z - origin.z)};
  }

  /// The world position of a voxel's centre.
  [[nodiscard]] VOXHOOD_HD Double3 center_of(Int3 voxel) const {
    return {origin.x + voxel_size * (voxel.x + 0.5), origin.y + voxel_size * (voxel.y + 0.5),
            origin.z + voxel_size * (voxel.z + 0.5)};
  }

  friend bool operator==(const GridSpace&, const GridSpace&) = default;

 private:
  [[nodiscard]] VOXHOOD_HD std::int32_t cell_at(double offset) const {
    // Multiplying by the reciprocal would put some exact multiples of the size in the voxel below.
    const double cell = std::floor(offset / voxel_size);
    return cell >= -kCoordinateLimit && cell < kCoordinateLimit ? static_cast<std::int32_t>(cell)
                                                                : kCoordinateLimit;
  }
};

}  // namespace voxhood
