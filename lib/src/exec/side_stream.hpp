// Runs two independent pieces of work side by side. For portable sources.
#pragma once

#include <memory>

#include "voxhood/detail/exec/on_backend.hpp"

namespace voxhood::detail {

/// A stream of its own that branches from the caller's and joins it again, in a captured graph too. On the
/// CPU it holds nothing.
class SideStream {
 public:
  explicit SideStream([[maybe_unused]] const Context& context) {
#ifdef __CUDACC__
    if (context.backend() == Backend::cpu) return;
    cudaStream_t stream = nullptr;
    gpu::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
    branched_ = new_event();
    finished_ = new_event();
#endif
  }

  /// Calls main() and side(Stream), which enqueue work. Both follow the earlier work on the context's stream,
  /// and later work follows both.
  template <class Main, class Side>
  void run(const Context& context, Main main, Side side) const {
#ifdef __CUDACC__
    if (stream_) {
      gpu::check(cudaEventRecord(branched_.get(), context.stream()), "branch a stream");
      main();
      gpu::check(cudaStreamWaitEvent(stream_.get(), branched_.get()), "branch a stream");
      side(stream_.get());
      gpu::check(cudaEventRecord(finished_.get(), stream_.get()), "join a stream");
      gpu::check(cudaStreamWaitEvent(context.stream(), finished_.get()), "join a stream");
      return;
    }
#endif
    main();
    side(context.stream());
  }

#ifdef __CUDACC__
 private:
  template <class Object>
  using Owned = std::unique_ptr<Object, cudaError_t (*)(Object*)>;

  static Owned<CUevent_st> new_event() {
    cudaEvent_t event = nullptr;
    gpu::check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
    return {event, cudaEventDestroy};
  }

  Owned<CUstream_st> stream_{nullptr, cudaStreamDestroy};
  Owned<CUevent_st> branched_{nullptr, cudaEventDestroy};
  Owned<CUevent_st> finished_{nullptr, cudaEventDestroy};
#endif
};

}  // namespace voxhood::detail
