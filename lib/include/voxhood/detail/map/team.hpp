// The threads that work on one key together, and the locks that they hold meanwhile.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "voxhood/detail/atomics.hpp"
#include "voxhood/detail/map/table.hpp"

namespace voxhood::detail {

struct Solo {
  static constexpr std::uint32_t kSize = 1;
  static constexpr std::uint32_t kBurst = 1;

  VOXHOOD_HD static std::uint32_t rank() { return 0; }
  VOXHOOD_HD static void sync() {}

  /// The lowest rank at which it holds; kSize if there is none.
  VOXHOOD_HD static std::uint32_t first_where(bool holds) { return holds ? 0 : 1; }

  /// The value that the thread of this rank has.
  template <class T>
  VOXHOOD_HD static T value_at(std::uint32_t /*rank*/, const T& own) {
    return own;
  }
};

#ifdef __CUDACC__
/// A warp reads and moves slots in whole memory sectors. Smaller teams lose: those of one warp take turns.
struct Warp {
  static constexpr std::uint32_t kSize = 32;

  /// Slots that a lane loads at once. Edits in a long run of slots take turns, so the longest sets a batch's
  /// time.
  static constexpr std::uint32_t kBurst = 4;

  __device__ static std::uint32_t rank() { return threadIdx.x % kSize; }
  __device__ static void sync() { __syncwarp(); }

  __device__ static std::uint32_t first_where(bool holds) {
    return static_cast<std::uint32_t>(
        __clz(static_cast<int>(__brev(__ballot_sync(~0U, static_cast<int>(holds))))));
  }

  template <class T>
  __device__ static T value_at(std::uint32_t rank, T own) {
    std::uint32_t words[sizeof(T) / 4];
    memcpy(words, &own, sizeof own);
    VOXHOOD_UNROLL
    for (std::uint32_t& word : words) word = __shfl_sync(~0U, word, static_cast<int>(rank));
    memcpy(static_cast<void*>(&own), words, sizeof own);
    return own;
  }
};
#endif

/// Holds a growing stretch of slots. Probes never wrap, so all take their locks in rising order, and a wait
/// always ends. That needs lanes that are scheduled independently, which all GPUs from sm_70 on have.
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
    // Backing off keeps thousands of waiters from slowing the one thread that they wait for. It grows slowly,
    // because a lock stands idle while its few waiters oversleep.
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

/// Reads on from a home slot, a slot to a thread, and holds all that it has passed. It keeps the latest slots
/// in registers: taking any lock empties a GPU's first cache, so each new read is a trip to the second.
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
