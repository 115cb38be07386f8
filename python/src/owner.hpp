#pragma once

#include <mutex>
#include <shared_mutex>
#include <utility>

#include "arrays/call.hpp"
#include "kernels/shared_memory.hpp"

namespace voxhood::python {

/// The memory and the lock of an object that Python's threads may share. Take the lock only without the GIL,
/// since a call that holds it needs the GIL to make its arrays.
class Owner {
 public:
  using Reading = std::shared_lock<std::shared_mutex>;
  using Writing = std::unique_lock<std::shared_mutex>;

  explicit Owner(const Call& call) : memory_(call.context().place()) {}

  [[nodiscard]] SharedMemory& memory() const { return memory_; }

  [[nodiscard]] Reading reading(const Call& call) const { return locked<Reading>(call); }
  [[nodiscard]] Writing writing(const Call& call) const { return locked<Writing>(call); }

  /// Also locks another object for reading. Two threads may take the two in either order.
  template <class Lock>
  [[nodiscard]] std::pair<Lock, Reading> locked_with(const Call& call, const Owner& other) const {
    if (&other == this) return {locked<Lock>(call), Reading()};
    std::pair locks{Lock(mutex_, std::defer_lock), Reading(other.mutex_, std::defer_lock)};
    std::lock(locks.first, locks.second);
    note_use(call);
    other.note_use(call);
    return locks;
  }

 private:
  template <class Lock>
  [[nodiscard]] Lock locked(const Call& call) const {
    Lock lock(mutex_);
    note_use(call);
    return lock;
  }

  /// A graph holds addresses, and may still be replayed after the object has grown.
  void note_use(const Call& call) const {
    if (call.context().is_capturing()) memory_.keep_all();
  }

  mutable SharedMemory memory_;
  mutable std::shared_mutex mutex_;
};

}  // namespace voxhood::python
