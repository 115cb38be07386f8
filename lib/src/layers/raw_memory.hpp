// Loads and stores aligned scalars within elements of any type. The host copies bytes, which is safe from
// aliasing. A GPU would copy byte by byte, so it accesses the scalar directly.
#pragma once

#include <cstddef>
#include <cstring>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

template <class Scalar>
VOXHOOD_HD Scalar load_raw(const std::byte* first, std::size_t index) {
#ifdef __CUDA_ARCH__
  return reinterpret_cast<const Scalar*>(first)[index];
#else
  Scalar value{};
  std::memcpy(&value, first + index * sizeof value, sizeof value);
  return value;
#endif
}

template <class Scalar>
VOXHOOD_HD void store_raw(std::byte* first, std::size_t index, Scalar value) {
#ifdef __CUDA_ARCH__
  reinterpret_cast<Scalar*>(first)[index] = value;
#else
  std::memcpy(first + index * sizeof value, &value, sizeof value);
#endif
}

}  // namespace voxhood::detail
