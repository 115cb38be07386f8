// The rays, shapes and filters that collision queries take. Coordinates are in world space.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/vector.hpp"

namespace voxhood {

struct Ray {
  Double3 origin{};
  Double3 direction{};             ///< Of any length. On a grid or a field, zero tests the origin alone.
  double max_distance = HUGE_VAL;  ///< In world units, whatever the direction's length.
};

struct Sphere {
  Double3 center{};
  double radius = 0;
};

/// All points within the radius of a segment.
struct Capsule {
  Double3 start{};
  Double3 end{};
  double radius = 0;
};

/// A unit quaternion. Other lengths are normalised.
struct Rotation {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;
};

struct OrientedBox {
  Double3 center{};
  Double3 half_size{};  ///< Along its own axes.
  Rotation rotation{};  ///< From its own axes to the world's.
};

/// For distance fields. Its axis is its own y axis.
struct Cylinder {
  Double3 center{};
  double radius = 0;
  double half_height = 0;
  Rotation rotation{};  ///< From its own axes to the world's.
};

/// For distance fields: all points within the radius of a triangle, which may have no area.
struct Triangle {
  Double3 a{};
  Double3 b{};
  Double3 c{};
  double radius = 0;
};

/// Which instances a query sees; by default all. Any other filter needs the channel `instance_ids`, and sees
/// the voxels that any instance which passes it meets. That excludes a solid's interior.
struct InstanceFilter {
  /// An id passes if (id & mask) == value. `excludes` inverts the test.
  std::uint32_t mask = 0;
  std::uint32_t value = 0;
  bool excludes = false;

  VOXHOOD_HD static constexpr InstanceFilter only(std::uint32_t id) { return {~0U, id, false}; }
  VOXHOOD_HD static constexpr InstanceFilter except(std::uint32_t id) { return {~0U, id, true}; }

  [[nodiscard]] VOXHOOD_HD constexpr bool passes(std::uint32_t id) const {
    return ((id & mask) == value) != excludes;
  }
  [[nodiscard]] VOXHOOD_HD constexpr bool passes_all() const { return mask == 0 && passes(0); }
};

}  // namespace voxhood
