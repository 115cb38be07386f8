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

/// Keeps thousands of waiters from slowing a lock's holder. The pause grows slowly, because a lock with few
/// waiters stands idle while they sleep. Waiting relies on independent thread scheduling (sm_70 and later).
class Backoff {
 public:
  VOXHOOD_HD void pause() {
#ifdef __CUDA_ARCH__
    __nanosleep(nanoseconds_);
#else
    std::this_thread::yield();
#endif
    nanoseconds_ = smaller(nanoseconds_ + nanoseconds_ / 32, 1U << 16);
  }

 private:
  unsigned nanoseconds_ = 128;
};

/// A readers-writer lock in one word. Its owner may move slots. Sharers may only read them, and change their
/// values atomically.
class SlotLock {
#ifdef __CUDA_ARCH__
  using Word = cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>;
  static constexpr auto kAcquire = cuda::memory_order_acquire;
  static constexpr auto kRelease = cuda::memory_order_release;
  static constexpr auto kRelaxed = cuda::memory_order_relaxed;
#else
  using Word = std::atomic_ref<std::uint32_t>;
  static constexpr auto kAcquire = std::memory_order_acquire;
  static constexpr auto kRelease = std::memory_order_release;
  static constexpr auto kRelaxed = std::memory_order_relaxed;
#endif

 public:
  VOXHOOD_HD explicit SlotLock(std::uint32_t& word) : word_(&word) {}

  [[nodiscard]] VOXHOOD_HD bool is_owned() const { return (atomic_load(*word_) & kOwned) != 0; }

  /// Fails if it has an owner or sharers.
  [[nodiscard]] VOXHOOD_HD bool own_if_idle() const {
    std::uint32_t idle = 0;
    return Word(*word_).compare_exchange_strong(idle, kOwned, kAcquire, kRelaxed);
  }

  /// Fails if it has an owner. Otherwise it shuts out new sharers, and waits for the others.
  [[nodiscard]] VOXHOOD_HD bool try_to_own() const {
    std::uint32_t seen = Word(*word_).fetch_or(kOwned, kAcquire);
    if ((seen & kOwned) != 0) return false;
    for (Backoff backoff; seen >= kSharer; seen = Word(*word_).load(kAcquire)) backoff.pause();
    return true;
  }

  [[nodiscard]] VOXHOOD_HD bool try_to_share() const {
    if ((Word(*word_).fetch_add(kSharer, kAcquire) & kOwned) == 0) return true;
    Word(*word_).fetch_sub(kSharer, kRelaxed);
    return false;
  }

  VOXHOOD_HD void unshare() const { Word(*word_).fetch_sub(kSharer, kRelease); }

  /// Gives up the owned locks from `first` up to `end`.
  VOXHOOD_HD static void release(std::uint32_t* first, const std::uint32_t* end) {
#ifdef __CUDA_ARCH__
    // One fence serves them all.
    cuda::atomic_thread_fence(kRelease, cuda::thread_scope_device);
    for (; first < end; ++first) atomicAnd(first, ~kOwned);
#else
    for (; first < end; ++first) Word(*first).fetch_and(~kOwned, kRelease);
#endif
  }

 private:
  static constexpr std::uint32_t kOwned = 1;
  static constexpr std::uint32_t kSharer = 2;

  std::uint32_t* word_;
};

/// Owns a growing range of slots. Probes never wrap, so all teams take locks in ascending order and cannot
/// deadlock.
template <class Team>
class HeldSlots {
 public:
  VOXHOOD_HD HeldSlots(std::uint32_t* locks, std::uint32_t first_slot)
      : locks_(locks), begin_(first_slot / kSlotsPerLock), end_(begin_) {}

  HeldSlots(const HeldSlots&) = delete;
  HeldSlots& operator=(const HeldSlots&) = delete;

  VOXHOOD_HD ~HeldSlots() {
    Team::sync();
    if (Team::rank() == 0 && end_ > begin_) SlotLock::release(locks_ + begin_, locks_ + end_);
  }

  VOXHOOD_HD static constexpr std::uint32_t last_allowed() { return ~0U; }

  /// Takes the first lock, unless `gets_by_without` returns true. The team's first thread calls that while
  /// the lock is busy.
  template <class GetsBy>
  [[nodiscard]] VOXHOOD_HD bool starts_unless(GetsBy gets_by_without) {
    const auto owns = [&, this] {
      const SlotLock lock(locks_[begin_]);
      if (lock.own_if_idle()) return true;
      for (Backoff backoff;; backoff.pause()) {
        if (lock.is_owned()) continue;
        if (gets_by_without()) return false;
        if (lock.try_to_own()) return true;
      }
    };
    if (Team::first_where(Team::rank() == 0 && owns()) != 0) return false;
    Team::sync();
    ++end_;
    return true;
  }

  VOXHOOD_HD void extend_to(std::uint32_t slot) {
    for (; end_ <= slot / kSlotsPerLock; ++end_) {
      if (Team::rank() == 0) {
        for (Backoff backoff; !SlotLock(locks_[end_]).try_to_own();) backoff.pause();
      }
      Team::sync();
    }
  }

 private:
  std::uint32_t* locks_;
  std::uint32_t begin_;
  std::uint32_t end_;
};

/// Stands in for HeldSlots where no other team touches the slots up to `last`.
struct OwnStretch {
  std::uint32_t last;

  [[nodiscard]] VOXHOOD_HD std::uint32_t last_allowed() const { return last; }
  VOXHOOD_HD static void extend_to(std::uint32_t /*slot*/) {}
};

/// One thread's share of a growing range of slots.
class SharedSlots {
 public:
  VOXHOOD_HD SharedSlots(std::uint32_t* locks, std::uint32_t first_slot)
      : locks_(locks), begin_(first_slot / kSlotsPerLock), end_(begin_) {}

  SharedSlots(const SharedSlots&) = delete;
  SharedSlots& operator=(const SharedSlots&) = delete;

  VOXHOOD_HD ~SharedSlots() {
    for (std::uint32_t lock = begin_; lock < end_; ++lock) SlotLock(locks_[lock]).unshare();
  }

  /// Never waits.
  [[nodiscard]] VOXHOOD_HD bool extends_to(std::uint32_t slot) {
    for (; end_ <= slot / kSlotsPerLock; ++end_) {
      if (!SlotLock(locks_[end_]).try_to_share()) return false;
    }
    return true;
  }

 private:
  std::uint32_t* locks_;
  std::uint32_t begin_;
  std::uint32_t end_;
};

}  // namespace voxhood::detail
