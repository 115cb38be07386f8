// How the CPU back end spreads work over its threads. OpenMP's settings say how many there are.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>

#include "voxhood/detail/exec/portable.hpp"
#include "voxhood/detail/exec/thread_pool.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace voxhood::detail {

// A program may be compiled without OpenMP. The linker must not give the library that program's functions.
#ifdef _OPENMP
inline namespace with_openmp {
#else
inline namespace without_openmp {
#endif

/// One, if the caller is compiled without OpenMP or is one of several threads of a parallel region.
inline std::size_t allowed_threads() {
#ifdef _OPENMP
  if (omp_in_parallel() == 0) return static_cast<std::size_t>(omp_get_max_threads());
#endif
  return 1;
}

/// One loop over chunks of indices. It does not know its body's type, so it is compiled only once.
class ChunkLoop {
 public:
  using Call = void (*)(const void* body, std::size_t begin, std::size_t end);

  ChunkLoop(std::size_t count, std::size_t chunk, Call call, const void* body)
      : count_(count), chunk_(chunk), call_(call), body_(body) {}

  /// `was_short` remembers whether the body's last loop was too short to repay waking other threads. If so,
  /// this one starts alone.
  void run(std::atomic<bool>& was_short) noexcept {
    const std::size_t threads = count_ > chunk_ ? allowed_threads() : 1;
    if (threads == 1) {
      drain(this);
      return;
    }
    const Clock::time_point start = Clock::now();
    if (was_short.load(std::memory_order_relaxed)) {
      while (take_chunk() && Clock::now() - start < kShort) {
      }
    }
    const std::size_t left = divide_up(count_ - smaller(next_.load(), count_), chunk_);
    share(smaller(threads, left));
    was_short.store(Clock::now() - start < kShort, std::memory_order_relaxed);
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// About what it takes to wake a thread, and to be woken by it.
  static constexpr std::chrono::microseconds kShort{100};

  bool take_chunk() {
    const std::size_t begin = next_.fetch_add(chunk_, std::memory_order_relaxed);
    if (begin < count_) call_(body_, begin, smaller(begin + chunk_, count_));
    return begin + chunk_ < count_;
  }

  static void drain(void* loop) {
    while (static_cast<ChunkLoop*>(loop)->take_chunk()) {
    }
  }

  void share(std::size_t threads) {
    if (threads <= 1) {
      drain(this);
      return;
    }
#ifdef _OPENMP
#if _OPENMP >= 201307
    // OMP_PROC_BIND pins the caller to a core, and any thread that it starts would stay there too.
    if (omp_get_proc_bind() != omp_proc_bind_false) {
#pragma omp parallel
      drain(this);
      return;
    }
#endif
    ThreadPool::instance().share(drain, this, threads - 1);
#endif
  }

  std::size_t count_;
  std::size_t chunk_;
  Call call_;
  const void* body_;
  std::atomic<std::size_t> next_{0};
};

/// Calls body(begin, end) for consecutive chunks of the indices below `count`. The body must not throw.
template <class Body>
void parallel_chunks(std::size_t count, std::size_t chunk, const Body& body) {
  static constinit std::atomic<bool> was_short{false};
  const ChunkLoop::Call call = [](const void* erased, std::size_t begin, std::size_t end) {
    (*static_cast<const Body*>(erased))(begin, end);
  };
  ChunkLoop(count, chunk, call, &body).run(was_short);
}

/// The same with body(index) for each index.
template <class Body>
void parallel_for(std::size_t count, std::size_t chunk, const Body& body) {
  parallel_chunks(count, chunk, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) body(index);
  });
}

}  // inline namespace
}  // namespace voxhood::detail
