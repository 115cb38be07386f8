// Small pieces of arithmetic for the neighbour search.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "voxhood/vector.hpp"

namespace voxhood::detail {

VOXHOOD_HD inline double squared_length(const Double3& offset) {
  return std::fma(offset.x, offset.x, std::fma(offset.y, offset.y, offset.z * offset.z));
}

VOXHOOD_HD inline float squared_length(const Float3& offset) {
  return std::fma(offset.x, offset.x, std::fma(offset.y, offset.y, offset.z * offset.z));
}

VOXHOOD_HD inline Float3 to_floats(const Double3& vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

/// Its last bits may differ between the back ends.
VOXHOOD_HD inline float rough_root(float value) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return std::sqrt(value);
#endif
}

/// Returns its argument, but nvcc cannot see that. It would otherwise move work in doubles into the loops
/// over floats, or keep in registers what only the rare exact test needs.
template <class T>
VOXHOOD_HD T computed_here(T value) {
#ifdef __CUDA_ARCH__
  std::uint32_t words[sizeof(T) / 4];
  memcpy(words, &value, sizeof value);
  VOXHOOD_UNROLL
  for (std::uint32_t& word : words) asm volatile("" : "+r"(word));
  memcpy(static_cast<void*>(&value), words, sizeof value);
#endif
  return value;
}

}  // namespace voxhood::detail
