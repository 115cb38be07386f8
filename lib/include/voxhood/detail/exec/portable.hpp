// The few primitives that differ between host and device code.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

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

#ifdef __CUDA_ARCH__
#define VOXHOOD_NO_UNROLL _Pragma("unroll 1")
#else
#define VOXHOOD_NO_UNROLL
#endif

#ifndef __CUDA_ARCH__
#define VOXHOOD_NO_INLINE
#elif defined(_MSC_VER)
#define VOXHOOD_NO_INLINE __declspec(noinline)
#else
#define VOXHOOD_NO_INLINE __attribute__((noinline))
#endif

namespace voxhood::detail {

// std::min and its kin are host functions, so device code would need a compiler flag to call them.
template <class T>
VOXHOOD_HD constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
VOXHOOD_HD constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

/// As `smaller`, in one instruction for floats on a GPU. There, a NaN in `a` is ignored too.
template <class T>
VOXHOOD_HD T lower_of(T a, T b) {
  return smaller(a, b);
}

template <class T>
VOXHOOD_HD T upper_of(T a, T b) {
  return larger(a, b);
}

#ifdef __CUDA_ARCH__
VOXHOOD_HD inline float lower_of(float a, float b) { return fminf(a, b); }
VOXHOOD_HD inline float upper_of(float a, float b) { return fmaxf(a, b); }
#endif

template <class T>
VOXHOOD_HD constexpr T magnitude(T value) {
  return value < 0 ? -value : value;
}

template <class T>
VOXHOOD_HD constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class To, class From>
VOXHOOD_HD To with_same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

/// For a float that is widened again. GCC 12's vectoriser would drop both conversions.
VOXHOOD_HD inline float rounded_to_float(double value) {
#ifdef __CUDA_ARCH__
  return static_cast<float>(value);
#else
  const volatile float rounded = static_cast<float>(value);
  return rounded;
#endif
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
#elif defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) && !defined(__POPCNT__)
  // GCC would call a library. It turns this into one instruction in a function that may use that.
  std::uint64_t sums = bits;
  sums -= sums >> 1 & 0x5555'5555'5555'5555U;
  sums = (sums & 0x3333'3333'3333'3333U) + (sums >> 2 & 0x3333'3333'3333'3333U);
  return static_cast<std::uint32_t>(
      ((sums + (sums >> 4)) & 0x0f0f'0f0f'0f0f'0f0fU) * 0x0101'0101'0101'0101U >> 56);
#else
  return static_cast<std::uint32_t>(std::popcount(bits));
#endif
}

/// The position of the lowest set bit; there must be one.
VOXHOOD_HD inline std::uint32_t lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return static_cast<std::uint32_t>(__ffsll(static_cast<long long>(bits)) - 1);
#else
  return static_cast<std::uint32_t>(std::countr_zero(bits));
#endif
}

/// The same for the highest.
template <class Unsigned>
VOXHOOD_HD std::uint32_t highest_bit(Unsigned bits) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Unsigned) == 8) {
    return static_cast<std::uint32_t>(63 - __clzll(static_cast<long long>(bits)));
  } else {
    return static_cast<std::uint32_t>(31 - __clz(static_cast<int>(bits)));
  }
#else
  return static_cast<std::uint32_t>(std::bit_width(bits) - 1);
#endif
}

/// The position of the set bit that has `rank` others below it; there must be one.
VOXHOOD_HD inline std::uint32_t bit_of_rank(std::uint64_t bits, std::uint32_t rank) {
  std::uint32_t position = 0;
  for (std::uint32_t step = 32; step > 0; step /= 2) {
    if (count_bits(bits << (64 - position - step)) <= rank) position += step;
  }
  return position;
}

/// The first index below `count` at which `holds` is false. It must be true before that index and false
/// after.
template <class Predicate>
VOXHOOD_HD std::uint32_t partition_point(std::uint32_t count, Predicate holds) {
  std::uint32_t first = 0;
  while (count > 0) {
    const std::uint32_t half = count / 2;
    const bool is_later = holds(first + half);
    first += is_later ? half + 1 : 0;
    count = is_later ? count - half - 1 : half;
  }
  return first;
}

#ifdef __CUDACC__
/// The widest word that a GPU can move a T in.
template <class T>
using WordOf = std::conditional_t<
    alignof(T) >= 16, uint4,
    std::conditional_t<alignof(T) == 8, uint2, std::conditional_t<alignof(T) == 4, unsigned, unsigned char>>>;
#endif

enum class Caching : std::uint8_t {
  keep,
  once,  ///< Evict-first: a GPU's caches drop this line before others.
};

/// Loads a value that nothing writes while the kernel runs, in the widest words that its alignment allows.
template <Caching kCaching = Caching::keep, class T>
VOXHOOD_HD T load_constant(const T* address) {
#ifdef __CUDA_ARCH__
  using Word = WordOf<T>;
  Word words[sizeof(T) / sizeof(Word)];
  VOXHOOD_UNROLL
  for (std::size_t index = 0; index < sizeof(T) / sizeof(Word); ++index) {
    const Word* const word = reinterpret_cast<const Word*>(address) + index;
    words[index] = kCaching == Caching::once ? __ldcs(word) : __ldg(word);
  }
  T value;
  memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
#else
  return *address;
#endif
}

/// Stores a value that nothing reads soon.
template <class T>
VOXHOOD_HD void store_once(T* address, const T& value) {
#ifdef __CUDA_ARCH__
  WordOf<T> words[sizeof(T) / sizeof(WordOf<T>)];
  memcpy(words, &value, sizeof value);
  auto* next = reinterpret_cast<WordOf<T>*>(address);
  VOXHOOD_UNROLL
  for (const WordOf<T>& word : words) __stcs(next++, word);
#else
  *address = value;
#endif
}

VOXHOOD_HD inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(address)));
#elif defined(__GNUC__)
  __builtin_prefetch(address);
  __asm__ volatile("");  // GCC drops calls to a function that does nothing but prefetch.
#endif
}

}  // namespace voxhood::detail
