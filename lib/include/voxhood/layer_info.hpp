// Run-time descriptions of layers. docs/layers.md is the manual.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "voxhood/detail/layers/scalars_of.hpp"

namespace voxhood {

inline constexpr std::size_t kMaxLayers = 256;
inline constexpr std::size_t kMaxLayerNameLength = 64;
inline constexpr std::size_t kMaxElementBytes = 1 << 16;

enum class ScalarType : std::uint8_t {
  opaque,  ///< A byte of a type that the library can copy, but not compute with.
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64,
};

constexpr std::uint32_t scalar_size(ScalarType scalar) {
  constexpr std::array<std::uint32_t, 11> kBytes{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return kBytes.at(static_cast<std::size_t>(scalar));
}

/// A layer's element is `count` scalars of one type.
struct ElementType {
  ScalarType scalar = ScalarType::opaque;
  std::uint32_t count = 1;

  [[nodiscard]] constexpr std::size_t bytes() const { return std::size_t{scalar_size(scalar)} * count; }

  friend bool operator==(const ElementType&, const ElementType&) = default;
};

/// Such as "float32", "uint8[4]" or "opaque[24]".
std::string name_of(ElementType type);

namespace detail {

template <class Scalar>
constexpr ScalarType scalar_type_of() {
  if constexpr (std::is_void_v<Scalar>) {
    return ScalarType::opaque;
  } else if constexpr (std::is_floating_point_v<Scalar>) {
    return sizeof(Scalar) == 4 ? ScalarType::float32 : ScalarType::float64;
  } else {
    // The integers come in pairs of one width, the signed one first.
    return static_cast<ScalarType>(static_cast<int>(ScalarType::int8) + 2 * std::countr_zero(sizeof(Scalar)) +
                                   (std::is_signed_v<Scalar> ? 0 : 1));
  }
}

}  // namespace detail

/// The ElementType of T. Numbers, std::arrays of numbers, Color, and vectors with members x, y and optionally
/// z and w consist of scalars; every other type is opaque. Specialise this to describe a type of your own.
template <class T>
inline constexpr ElementType kElementType{detail::scalar_type_of<detail::ScalarWithin<T>>(),
                                          detail::ScalarsOf<T>::kCount};

/// What happens to a layer's values when its grid is rebuilt.
enum class OnRebuild : std::uint8_t {
  reset,  ///< Every voxel gets the fill value.
  keep,   ///< Voxels that remain keep their values, and new ones get the fill value.
};

struct LayerInfo {
  std::string name;  ///< Up to kMaxLayerNameLength printable ASCII characters.
  ElementType type{};
  std::vector<std::byte> fill{};  ///< One element: the value of a voxel that was given none.
  OnRebuild on_rebuild = OnRebuild::reset;

  friend bool operator==(const LayerInfo&, const LayerInfo&) = default;
};

/// How several values for one voxel are combined. All but `first` work component by component.
enum class Reduction : std::uint8_t {
  first,  ///< The first in input order. The only reduction for opaque elements.
  mean,   ///< Integers round to nearest, with ties rounded up.
  min,    ///< `min` and `max` ignore NaN, unless all values are NaN.
  max,
  sum,  ///< Integers wrap around.
};

}  // namespace voxhood
