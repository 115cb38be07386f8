// Relaxed atomics on plain unsigned words, for code that both back ends run.
#pragma once

#include <atomic>
#include <cstdint>

#include "voxhood/detail/portable.hpp"

#ifdef __CUDACC__
#include <cuda/atomic>
#endif

namespace voxhood::detail {

template <class T>
VOXHOOD_HD T atomic_load(T& word) {
#ifdef __CUDA_ARCH__
  return cuda::atomic_ref<T, cuda::thread_scope_device>(word).load(cuda::memory_order_relaxed);
#else
  return std::atomic_ref<T>(word).load(std::memory_order_relaxed);
#endif
}

/// Stores `desired` if the word is `expected`. Returns what it was.
VOXHOOD_HD inline std::uint64_t atomic_swap_if(std::uint64_t& word, std::uint64_t expected,
                                               std::uint64_t desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<unsigned long long*>(&word), expected, desired);
#else
  // A locked instruction costs a CPU many loads, even when it changes nothing.
  if (const std::uint64_t seen = atomic_load(word); seen != expected) return seen;
  std::atomic_ref(word).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
#endif
}

VOXHOOD_HD inline void atomic_or(std::uint64_t& word, std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  atomicOr(reinterpret_cast<unsigned long long*>(&word), bits);
#else
  if ((bits & ~atomic_load(word)) != 0) std::atomic_ref(word).fetch_or(bits, std::memory_order_relaxed);
#endif
}

/// Returns the value before.
template <class T>
VOXHOOD_HD T atomic_add(T& word, T amount) {
#ifdef __CUDA_ARCH__
  return cuda::atomic_ref<T, cuda::thread_scope_device>(word).fetch_add(amount, cuda::memory_order_relaxed);
#else
  return std::atomic_ref<T>(word).fetch_add(amount, std::memory_order_relaxed);
#endif
}

template <class T>
VOXHOOD_HD void atomic_max(T& word, T value) {
#ifdef __CUDA_ARCH__
  cuda::atomic_ref<T, cuda::thread_scope_device>(word).fetch_max(value, cuda::memory_order_relaxed);
#else
  T seen = atomic_load(word);
  while (seen < value &&
         !std::atomic_ref<T>(word).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

}  // namespace voxhood::detail
