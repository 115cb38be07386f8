// A writer's calls in a user's kernel: the first of a warp's lanes that have the same key acts for all.
#pragma once

#include <cstdint>
#include <type_traits>

#include "voxhood/detail/exec/launch.cuh"
#include "voxhood/detail/map/updater.hpp"

namespace voxhood::detail::gpu {

/// The lanes that are making this call, for the same map and key.
class SameKeyLanes {
 public:
  template <class Table>
  __device__ SameKeyLanes(const Table& table, const Table::Tag& tag)
      : lanes_(__match_any_sync(__activemask(), table.hash_of(tag))) {
    if (count_bits(lanes_) == 1) return;
    lanes_ = __match_any_sync(lanes_, reinterpret_cast<std::uintptr_t>(table.state));
    std::uint32_t words[sizeof tag / 4];
    memcpy(words, &tag, sizeof tag);
    for (const std::uint32_t word : words) lanes_ = __match_any_sync(lanes_, word);
  }

  /// Calls visit(value) for each lane's value but the first's.
  template <class Value, class Visit>
  __device__ void for_each_later(const Value& own, Visit visit) const {
    for (std::uint32_t later = lanes_ & (lanes_ - 1); later != 0; later &= later - 1) {
      visit(Warp::value_at(lowest_bit(later), own, lanes_));
    }
  }

  [[nodiscard]] __device__ bool is_first() const {
    // A user's block may have several dimensions, so threadIdx.x does not give the lane.
    std::uint32_t earlier = 0;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(earlier));
    return (lanes_ & earlier) == 0;
  }

  /// Waits for the first lane, and returns its value.
  [[nodiscard]] __device__ std::uint32_t from_first(std::uint32_t own) const {
    return count_bits(lanes_) == 1 ? own : Warp::value_at(lowest_bit(lanes_), own, lanes_);
  }

 private:
  std::uint32_t lanes_;
};

template <class Table, class Value, class Reduce>
__device__ InsertResult insert_together(const Table& table, const typename Table::Tag& tag,
                                        const Value& value, const Reduce& reduce) {
  using Incoming =
      std::conditional_t<Combinable<Reduce, Value>, OneValue<Value, Reduce>, SeveralValues<Value, Reduce>>;
  const SameKeyLanes lanes(table, tag);
  Incoming incoming{value, reduce};
  lanes.for_each_later(value, [&](const Value& later) { incoming.add(later); });
  InsertResult result{};
  if (lanes.is_first()) result = Updater<Table, Solo>(table, /*defers_size=*/false).insert(tag, incoming);
  result = static_cast<InsertResult>(lanes.from_first(static_cast<std::uint32_t>(result)));
  return result == InsertResult::inserted && !lanes.is_first() ? InsertResult::merged : result;
}

template <class Table>
__device__ bool erase_together(const Table& table, const typename Table::Tag& tag) {
  const SameKeyLanes lanes(table, tag);
  const bool was_there = lanes.is_first() && Updater<Table, Solo>(table, /*defers_size=*/false).erase(tag);
  // The key must be gone before any of them goes on.
  static_cast<void>(lanes.from_first(0));
  return was_there;
}

}  // namespace voxhood::detail::gpu
