// Owners of the CUDA objects that the tests and the benchmark use.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <stdexcept>

namespace voxhood::test {

inline void check_cuda(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

template <class Object>
using Owned = std::unique_ptr<Object, cudaError_t (*)(Object*)>;

/// A stream that does not synchronise with the default one, which exposes work put on the wrong stream.
inline Owned<CUstream_st> new_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

inline Owned<CUevent_st> new_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

/// Captures in the strictest mode, in which any allocation or wait is an error.
inline Owned<CUgraphExec_st> capture(cudaStream_t stream, const std::function<void()>& enqueue,
                                     std::size_t* nodes = nullptr) {
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamEndCapture(stream, &graph));
  const Owned<CUgraph_st> owned_graph(graph, cudaGraphDestroy);
  if (nodes != nullptr) check_cuda(cudaGraphGetNodes(graph, nullptr, nodes));
  cudaGraphExec_t runnable = nullptr;
  check_cuda(cudaGraphInstantiate(&runnable, graph));
  return {runnable, cudaGraphExecDestroy};
}

}  // namespace voxhood::test
