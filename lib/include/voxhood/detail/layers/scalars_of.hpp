// Detects whether a type is an array of numbers of one type.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "voxhood/attributes.hpp"

namespace voxhood::detail {

template <class T>
concept Number =
    std::is_arithmetic_v<T> && !std::same_as<T, bool> && !std::same_as<T, long double> && sizeof(T) <= 8;

/// How many of the members x, y, z and w a type has, from x on and all of one type.
template <class Vector>
constexpr std::uint32_t vector_length() {
  using Scalar = decltype(Vector::x);
  if (!requires { requires std::same_as<decltype(Vector::y), Scalar>; }) return 1;
  if (!requires { requires std::same_as<decltype(Vector::z), Scalar>; }) return 2;
  return requires { requires std::same_as<decltype(Vector::w), Scalar>; } ? 4 : 3;
}

template <class T>
concept PackedVector = Number<decltype(T::x)> && sizeof(T) == vector_length<T>() * sizeof(T::x);

template <class Component, std::size_t kComponents>
struct Scalars {
  using Scalar = Component;  ///< Void for opaque bytes.
  static constexpr std::uint32_t kCount = kComponents;
};

template <class T>
struct ScalarsOf : Scalars<void, sizeof(T)> {};

template <Number T>
struct ScalarsOf<T> : Scalars<T, 1> {};

template <PackedVector T>
struct ScalarsOf<T> : Scalars<decltype(T::x), vector_length<T>()> {};

template <class T, std::size_t kSize>
struct ScalarsOf<std::array<T, kSize>>
    : Scalars<typename ScalarsOf<T>::Scalar, kSize * ScalarsOf<T>::kCount> {};

template <>
struct ScalarsOf<Color> : Scalars<std::uint8_t, 4> {};

template <class T>
using ScalarWithin = ScalarsOf<T>::Scalar;

}  // namespace voxhood::detail
