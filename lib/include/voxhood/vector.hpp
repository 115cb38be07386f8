// Plain vectors. Int3 and Double3 convert from types with members x, y and z, such as glm::ivec3 and float3.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood {
namespace detail {

template <class Vector>
using ScalarOf = std::remove_cvref_t<decltype(Vector::x)>;

template <class Vector>
concept HasXyz = requires(Vector vector) {
  vector.x;
  vector.y;
  vector.z;
} && std::is_arithmetic_v<ScalarOf<Vector>>;

template <class Vector, class Scalar>
concept XyzOf = HasXyz<Vector> && std::same_as<ScalarOf<Vector>, Scalar>;

}  // namespace detail

/// A voxel's coordinates.
struct Int3 {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t z = 0;

  constexpr Int3() = default;
  VOXHOOD_HD constexpr Int3(std::int32_t i, std::int32_t j, std::int32_t k) : x(i), y(j), z(k) {}

  template <detail::XyzOf<std::int32_t> Vector>
  VOXHOOD_HD constexpr Int3(const Vector& vector) : x(vector.x), y(vector.y), z(vector.z) {}

  VOXHOOD_HD friend constexpr bool operator==(const Int3& a, const Int3& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }

  /// Orders by x, then y, then z.
  VOXHOOD_HD friend constexpr bool operator<(const Int3& a, const Int3& b) {
    if (a.x != b.x) return a.x < b.x;
    return a.y != b.y ? a.y < b.y : a.z < b.z;
  }
};

/// A point or an offset in world space.
struct Double3 {
  double x = 0;
  double y = 0;
  double z = 0;

  constexpr Double3() = default;
  VOXHOOD_HD constexpr Double3(double along_x, double along_y, double along_z)
      : x(along_x), y(along_y), z(along_z) {}

  template <detail::HasXyz Vector>
    requires std::floating_point<detail::ScalarOf<Vector>>
  VOXHOOD_HD constexpr Double3(const Vector& vector) : x(vector.x), y(vector.y), z(vector.z) {}

  VOXHOOD_HD friend constexpr bool operator==(const Double3& a, const Double3& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

/// A direction, in the precision that renderers keep.
struct Float3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend bool operator==(const Float3&, const Float3&) = default;
};

/// An axis-aligned box in world space.
struct Box {
  Double3 min;
  Double3 max;
};

}  // namespace voxhood
