// Relaxed atomics on plain unsigned words, for code that both back ends run. Those that return a value return
// the word's old one.
#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>

#include "voxhood/detail/exec/portable.hpp"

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

/// A value that the word has had. A GPU may take it from the multiprocessor's own cache.
template <class T>
VOXHOOD_HD T atomic_load_stale(T& word) {
#ifdef __CUDA_ARCH__
  return __ldca(&word);
#else
  return atomic_load(word);
#endif
}

template <class T>
VOXHOOD_HD void atomic_store(T& word, T value) {
#ifdef __CUDA_ARCH__
  cuda::atomic_ref<T, cuda::thread_scope_device>(word).store(value, cuda::memory_order_relaxed);
#else
  std::atomic_ref<T>(word).store(value, std::memory_order_relaxed);
#endif
}

template <class T>
VOXHOOD_HD T atomic_exchange(T& word, T value) {
#ifdef __CUDA_ARCH__
  return cuda::atomic_ref<T, cuda::thread_scope_device>(word).exchange(value, cuda::memory_order_relaxed);
#else
  return std::atomic_ref<T>(word).exchange(value, std::memory_order_relaxed);
#endif
}

#ifdef __CUDACC__
/// The type that CUDA's own atomic functions take for a T.
template <class T>
using AtomicWord = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
#endif

/// Stores `desired` if the word is `expected`.
template <class T>
VOXHOOD_HD T atomic_swap_if(T& word, std::type_identity_t<T> expected, std::type_identity_t<T> desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<AtomicWord<T>*>(&word), expected, desired);
#else
  // A locked instruction costs a CPU many loads, even when it changes nothing.
  if (const T seen = atomic_load(word); seen != expected) return seen;
  std::atomic_ref(word).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
#endif
}

template <class T>
VOXHOOD_HD T atomic_or(T& word, T bits) {
#ifdef __CUDA_ARCH__
  return atomicOr(reinterpret_cast<AtomicWord<T>*>(&word), bits);
#else
  if (const T seen = atomic_load(word); (bits & ~seen) == 0) return seen;
  return std::atomic_ref(word).fetch_or(bits, std::memory_order_relaxed);
#endif
}

template <class T>
VOXHOOD_HD T atomic_xor(T& word, T bits) {
#ifdef __CUDA_ARCH__
  return atomicXor(reinterpret_cast<AtomicWord<T>*>(&word), bits);
#else
  return std::atomic_ref(word).fetch_xor(bits, std::memory_order_relaxed);
#endif
}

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
