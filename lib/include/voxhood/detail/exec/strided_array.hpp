#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

template <class Range>
concept Array = std::ranges::contiguous_range<const Range> && std::ranges::sized_range<const Range>;

/// Borrowed elements of a few scalars each, at a fixed distance in bytes.
struct StridedArray {
  const std::byte* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;
  std::uint32_t scalar_bytes = 4;
  std::uint32_t element_bytes = 0;

  template <class Scalar>
  [[nodiscard]] VOXHOOD_HD const Scalar* at(std::size_t index) const {
    return reinterpret_cast<const Scalar*>(first + index * stride);
  }

  /// From the first element's start to the last one's end.
  [[nodiscard]] std::size_t bytes() const { return count == 0 ? 0 : (count - 1) * stride + element_bytes; }

  friend bool operator==(const StridedArray&, const StridedArray&) = default;
};

template <class T>
StridedArray contiguous_array(std::span<const T> elements) {
  return {reinterpret_cast<const std::byte*>(elements.data()), elements.size(), sizeof(T), alignof(T),
          sizeof(T)};
}

/// Throws if the pointer is null, or if it or the stride does not suit the scalars.
StridedArray checked_array(const void* first, std::size_t count, std::size_t stride,
                           std::uint32_t scalar_bytes, std::uint32_t scalars);

template <class Vector>
constexpr bool has_consecutive_xyz() {
  using Scalar = decltype(Vector::x);
  if constexpr (std::is_standard_layout_v<Vector> && std::is_same_v<decltype(Vector::y), Scalar> &&
                std::is_same_v<decltype(Vector::z), Scalar>) {
    return offsetof(Vector, y) == offsetof(Vector, x) + sizeof(Scalar) &&
           offsetof(Vector, z) == offsetof(Vector, y) + sizeof(Scalar);
  }
  return false;
}

/// The address of the first vector's x, found without reading what may be device memory.
template <Array Range>
auto first_x(const Range& vectors) {
  using Vector = std::ranges::range_value_t<Range>;
  static_assert(has_consecutive_xyz<Vector>(),
                "an array's x, y and z must be of one type, and follow each other");
  return std::ranges::empty(vectors) ? nullptr : &std::ranges::data(vectors)->x;
}

}  // namespace voxhood::detail
