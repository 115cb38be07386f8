// A vector of any precision. Queries compute in floats, near a voxel that integers name.
#pragma once

#include <cmath>

#include "voxhood/vector.hpp"

namespace voxhood::detail {

template <class T>
struct Triple {
  T x;
  T y;
  T z;

  template <class Vector>
  VOXHOOD_HD static constexpr Triple of(const Vector& other) {
    return {static_cast<T>(other.x), static_cast<T>(other.y), static_cast<T>(other.z)};
  }

  VOXHOOD_HD static constexpr Triple all(T value) { return {value, value, value}; }

  /// The vector whose components are value_on(axis).
  template <class ValueOn>
  VOXHOOD_HD static constexpr Triple from(ValueOn value_on) {
    return {value_on(0), value_on(1), value_on(2)};
  }

  /// Selecting, not indexing, keeps the values in a GPU's registers.
  VOXHOOD_HD constexpr T operator[](int axis) const {
    const T y_or_z = axis == 1 ? y : z;
    return axis == 0 ? x : y_or_z;
  }

  VOXHOOD_HD friend constexpr Triple operator+(const Triple& a, const Triple& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  VOXHOOD_HD friend constexpr Triple operator-(const Triple& a, const Triple& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  VOXHOOD_HD friend constexpr Triple operator*(const Triple& a, T factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
  }
  VOXHOOD_HD friend constexpr T dot(const Triple& a, const Triple& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
  VOXHOOD_HD friend constexpr Triple cross(const Triple& a, const Triple& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }

  [[nodiscard]] VOXHOOD_HD T length() const { return std::sqrt(dot(*this, *this)); }
  [[nodiscard]] VOXHOOD_HD T manhattan_length() const { return std::fabs(x) + std::fabs(y) + std::fabs(z); }

  [[nodiscard]] VOXHOOD_HD Triple absolute() const { return {std::fabs(x), std::fabs(y), std::fabs(z)}; }
  [[nodiscard]] VOXHOOD_HD Triple floor() const { return {std::floor(x), std::floor(y), std::floor(z)}; }
  [[nodiscard]] VOXHOOD_HD T largest() const { return larger(x, larger(y, z)); }

  /// False if a component is NaN.
  [[nodiscard]] VOXHOOD_HD bool is_within(T limit) const {
    return std::fabs(x) <= limit && std::fabs(y) <= limit && std::fabs(z) <= limit;
  }

  [[nodiscard]] VOXHOOD_HD Triple clamped(const Triple& low, const Triple& high) const {
    return from([&, this](int axis) { return smaller(larger((*this)[axis], low[axis]), high[axis]); });
  }

  /// Zero stays zero.
  [[nodiscard]] VOXHOOD_HD Triple unit() const {
    const T own = length();
    return own > 0 ? *this * (1 / own) : Triple{};
  }

  [[nodiscard]] VOXHOOD_HD Float3 narrowed() const {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  }
};

using Doubles = Triple<double>;
using Floats = Triple<float>;
using Ints = Triple<std::int32_t>;

VOXHOOD_HD constexpr Ints unit_along(int axis) {
  return {axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0};
}

/// Corner k of a cell lies a step further along each axis whose bit k has.
VOXHOOD_HD constexpr Ints corner_offset(std::uint32_t corner) {
  return Ints::of(Triple<std::uint32_t>{corner & 1, corner >> 1 & 1, corner >> 2});
}

/// Where a cell lies in its brick.
VOXHOOD_HD constexpr Ints cell_offset(std::uint32_t cell) {
  return Ints::of(Triple<std::uint32_t>{cell & 3, cell >> 2 & 3, cell >> 4});
}

}  // namespace voxhood::detail
