// The locks that a team holds while it shifts the slots of a map or a grid.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/team.hpp"

namespace voxhood::detail {

/// One lock guards this many slots, and the guide words of the buckets that start in them.
inline constexpr std::uint32_t kSlotsPerLock = 256;

/// Locks a growing range of slots. Probes never wrap, so all teams take locks in ascending order and cannot
/// deadlock. Waiting relies on independent thread scheduling, which all GPUs from sm_70 on have.
template <class Team>
class HeldSlots {
 public:
  VOXHOOD_HD HeldSlots(std::uint32_t* locks, std::uint32_t first_slot)
      : locks_(locks), begin_(first_slot / kSlotsPerLock), end_(begin_) {}

  HeldSlots(const HeldSlots&) = delete;
  HeldSlots& operator=(const HeldSlots&) = delete;

  VOXHOOD_HD ~HeldSlots() {
    Team::sync();
    if (Team::rank() != 0) return;
#ifdef __CUDA_ARCH__
    cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
#endif
    for (std::uint32_t lock = begin_; lock < end_; ++lock) release(locks_[lock]);
  }

  VOXHOOD_HD void extend_to(std::uint32_t slot) {
    for (; end_ <= slot / kSlotsPerLock; ++end_) {
      if (Team::rank() == 0) acquire(locks_[end_]);
      Team::sync();
    }
  }

 private:
  VOXHOOD_HD static void acquire(std::uint32_t& word) {
#ifdef __CUDA_ARCH__
    const cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device> lock(word);
    // Backing off keeps thousands of waiters from slowing the lock's holder. The pause grows slowly, because
    // a lock with few waiters stands idle while they sleep.
    for (unsigned pause = 128; lock.exchange(1, cuda::memory_order_acquire) != 0;
         pause = smaller(pause + pause / 32, 1U << 16)) {
      __nanosleep(pause);
    }
#else
    while (std::atomic_ref(word).exchange(1, std::memory_order_acquire) != 0) std::this_thread::yield();
#endif
  }

  VOXHOOD_HD static void release(std::uint32_t& word) {
#ifdef __CUDA_ARCH__
    cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>(word).store(0, cuda::memory_order_relaxed);
#else
    std::atomic_ref(word).store(0, std::memory_order_release);
#endif
  }

  std::uint32_t* locks_;
  std::uint32_t begin_;
  std::uint32_t end_;
};

/// Reads forward from a home slot, one slot for each thread, and locks every slot that it passes. The latest
/// slots stay in registers, because taking a lock invalidates a GPU's L1 cache and every new read goes to L2.
template <class Table, class Team>
class Scanner {
  using Slot = Table::Slot;

 public:
  VOXHOOD_HD Scanner(const Table& table, std::uint32_t home)
      : held_(table.locks, home), slots_(table.slots), last_(table.slot_count - 1), base_(home) {
    load();
  }

  /// The first slot from `first` on at which stops(slot, index) holds. It must hold at an empty one.
  template <class Stops>
  VOXHOOD_HD std::uint32_t find(std::uint32_t first, Stops stops) {
    for (std::uint32_t steps = 0;; ++steps) {
      const std::uint32_t index = base_ + Team::rank();
      const std::uint32_t rank = Team::first_where(index >= first && stops(own_, index));
      if (rank < Team::kSize) return base_ + rank;
      base_ += Team::kSize;
      if (Team::kBurst > 1 && steps > 0) skip_ahead(stops);
      load();
    }
  }

  /// The slot that find returned last.
  [[nodiscard]] VOXHOOD_HD Slot found(std::uint32_t index) const {
    return Team::value_at(index - base_, own_);
  }

 private:
  /// Passes whole steps in which nothing stops, a burst at a time.
  template <class Stops>
  VOXHOOD_HD void skip_ahead(Stops stops) {
    constexpr std::uint32_t kBurstSlots = Team::kBurst * Team::kSize;
    for (std::uint32_t bursts = 0;; ++bursts) {
      if (bursts > 0) {
        prefetch(slots_ + smaller(base_ + 2 * kBurstSlots + Team::rank() * Team::kBurst, last_));
      }
      held_.extend_to(smaller(base_ + kBurstSlots - 1, last_));
      Slot ahead[Team::kBurst];
      VOXHOOD_UNROLL
      for (std::uint32_t step = 0; step < Team::kBurst; ++step) {
        ahead[step] = slots_[smaller(base_ + step * Team::kSize + Team::rank(), last_)];
      }
      VOXHOOD_UNROLL
      for (const Slot& slot : ahead) {
        if (Team::first_where(stops(slot, base_ + Team::rank())) < Team::kSize) return;
        base_ += Team::kSize;
      }
    }
  }

  VOXHOOD_HD void load() {
    held_.extend_to(smaller(base_ + Team::kSize - 1, last_));
    own_ = slots_[smaller(base_ + Team::rank(), last_)];
    Team::sync();  // No thread may go on to write before all have read.
  }

  HeldSlots<Team> held_;
  const Slot* slots_;
  std::uint32_t last_;
  std::uint32_t base_;
  Slot own_;
};

}  // namespace voxhood::detail
