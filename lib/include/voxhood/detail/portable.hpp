// The few primitives that differ between host and device code.
#pragma once

#include <bit>
#include <cstdint>

#ifdef __CUDACC__
#define VOXHOOD_HD __host__ __device__
#else
#define VOXHOOD_HD
#endif

#ifdef __CUDA_ARCH__
#define VOXHOOD_UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && !defined(__CUDACC__)
#define VOXHOOD_UNROLL _Pragma("GCC unroll 4")
#else
#define VOXHOOD_UNROLL
#endif

namespace voxhood::detail {

// std::min and its kin are host functions, and users should not need a compiler flag to call ours.
template <class T>
VOXHOOD_HD constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
VOXHOOD_HD constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
VOXHOOD_HD constexpr T magnitude(T value) {
  return value < 0 ? -value : value;
}

template <class T>
VOXHOOD_HD constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

/// Maps a hash onto [0, range), keeping its order.
VOXHOOD_HD constexpr std::uint32_t scale_hash(std::uint32_t hash, std::uint32_t range) {
  return static_cast<std::uint32_t>(std::uint64_t{hash} * range >> 32);
}

template <class Unsigned>
VOXHOOD_HD std::uint32_t count_bits(Unsigned bits) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Unsigned) == 8) {
    return static_cast<std::uint32_t>(__popcll(bits));
  } else {
    return static_cast<std::uint32_t>(__popc(bits));
  }
#else
  return static_cast<std::uint32_t>(std::popcount(bits));
#endif
}

/// Loads a 4- or 16-byte value that nothing writes while the kernel runs, in one instruction.
template <class T>
VOXHOOD_HD T load_constant(const T* address) {
  static_assert((sizeof(T) == 4 || sizeof(T) == 16) && alignof(T) == sizeof(T));
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 4) {
    return __ldg(address);
  } else {
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(address));
    T value;
    memcpy(&value, &words, sizeof value);
    return value;
  }
#else
  return *address;
#endif
}

}  // namespace voxhood::detail
