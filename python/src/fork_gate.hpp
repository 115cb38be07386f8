// A child process inherits only the thread that forked. So a fork waits for the calls of other threads, whose
// locks would otherwise stay taken in the child, and whose objects would be half built.
#pragma once

#include <atomic>

namespace voxhood::python {

class ForkGate {
 public:
  /// Lives as long as a call. Make it without the GIL.
  class Pass {
   public:
    Pass() {
      ++calls_;
      for (int forks = forks_; forks != 0; forks = forks_) {
        leave();
        forks_.wait(forks);
        ++calls_;
      }
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() { leave(); }
  };

  /// Call it without the GIL.
  static void close() {
    ++forks_;
    for (int calls = calls_; calls != 0; calls = calls_) calls_.wait(calls);
  }

  static void open_in_parent() {
    --forks_;
    forks_.notify_all();
  }

  static void open_in_child() {
    forks_ = 0;
    calls_ = 0;
  }

 private:
  static void leave() {
    --calls_;
    calls_.notify_all();
  }

  static inline std::atomic<int> calls_ = 0;
  static inline std::atomic<int> forks_ = 0;
};

}  // namespace voxhood::python
