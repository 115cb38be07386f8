// The one place that dispatches work to the CPU or a GPU. Code compiled by nvcc has both back ends, and code
// compiled by a host compiler has only the CPU.
#pragma once

#include <string>
#include <string_view>

#include "voxhood/detail/exec/context.hpp"
#include "voxhood/detail/exec/host_runtime.hpp"

// The two compilers generate different code for the same names. Separate namespaces keep the linker from
// mixing them.
#ifdef __CUDACC__
#include "voxhood/detail/exec/cuda_runtime.cuh"
#define VOXHOOD_COMPILED with_nvcc
#else
#define VOXHOOD_COMPILED host_only
#endif

namespace voxhood::detail {

/// Dispatch tags: a primitive or a tuned kernel has an overload for each. The CPU's returns when the work is
/// done, and the GPU's only enqueues it.
struct Cpu {};

struct Gpu {
  Stream stream;
};

inline namespace VOXHOOD_COMPILED {

/// Returns work(Cpu) or work(Gpu).
template <class Work>
auto on_backend(const Context& context, Work work) {
  if (context.backend() == Backend::cpu) return work(Cpu{});
#ifdef __CUDACC__
  return work(Gpu{context.stream()});
#else
  throw Error("the CUDA back end cannot be used: this code was not compiled by nvcc");
#endif
}

/// Why a GPU cannot run the kernels that were compiled with Caller; empty if it can.
template <class Caller>
std::string_view why_no_cuda_for() {
#ifdef __CUDACC__
  return gpu::cuda_obstacle<Caller>();
#else
  return "this code was not compiled by nvcc";
#endif
}

/// As place_for, for code that needs no compiled library. It asks why_no_cuda() only if CUDA is wanted.
template <class WhyNoCuda>
Place choose_place(Backend asked, MemoryResource* memory, WhyNoCuda why_no_cuda) {
  const Backend backend = backend_for(asked, memory);
  if (backend == Backend::cpu) return Place::current(host_runtime(), memory);
  const std::string_view obstacle = why_no_cuda();
#ifdef __CUDACC__
  if (obstacle.empty()) return Place::current(gpu::cuda_runtime(), memory);
#endif
  if (backend == Backend::automatic) return Place::current(host_runtime(), memory);
  throw Error("the CUDA back end cannot be used: " + std::string(obstacle));
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
