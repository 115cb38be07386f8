// Batches of lookups in a sparse map. Going straight to the home is best for keys that are there, and the
// guide word is best for those that are not. So on a GPU, each warp chooses by the keys that it had last.
#pragma once

#include <cstddef>
#include <span>

#include "voxhood/detail/exec/team.hpp"
#include "voxhood/detail/map/find_step.hpp"
#include "voxhood/detail/map/probe.hpp"

namespace voxhood::detail {

template <class Table, class Step>
void find_in_sparse_map(Cpu on, const Table& /*table*/, std::size_t count, const Step& step) {
  for_each(on, count, step);
}

#ifdef __CUDACC__
/// Four lanes read each of their keys' buckets together, in one request to the memory. Returns false for a
/// key that this does not settle. All lanes must call it.
template <class Table>
  requires(kAccessBytes % sizeof(typename Table::Slot) == 0)
__device__ bool find_in_home(const Table& table, const typename Table::Tag& tag,
                             Lookup<typename Table::ValueType>& lookup) {
  using Slot = Table::Slot;
  constexpr std::uint32_t kLanes = 4;
  using Part = SlotGroup<Slot, kAccessBytes / kLanes / sizeof(Slot)>;
  const std::uint32_t own = gpu::lane_index() % kLanes;
  const std::uint32_t first_lane = gpu::lane_index() - own;
  const std::uint32_t home = table.shape.home_of(table.hash_of(tag));
  Part parts[kLanes];
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kLanes; ++turn) {
    const Slot* const bucket = table.slots + Warp::value_at(first_lane + turn, home);
    parts[turn] = load_constant<Caching::once>(reinterpret_cast<const Part*>(bucket) + own);
  }
  bool is_settled = false;
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kLanes; ++turn) {
    const auto wanted = Warp::value_at(first_lane + turn, tag);
    Slot match;
    bool has_gap = false;
    VOXHOOD_UNROLL
    for (const Slot& slot : parts[turn].slots) {
      if (slot.tag() == wanted) match = slot;
      has_gap |= slot.is_empty();
    }
    const std::uint32_t matches = (gpu::lanes_where(!match.is_empty()) >> first_lane) % (1U << kLanes);
    const std::uint32_t gaps = (gpu::lanes_where(has_gap) >> first_lane) % (1U << kLanes);
    const auto value = Warp::value_at(first_lane + highest_bit(matches | 1), match.value());
    if (turn != own) continue;
    if (matches != 0) lookup = {true, value, 1};
    is_settled = (matches | gaps) != 0;
  }
  return is_settled && !Table::is_aside(tag);
}

/// Other slots do not divide an access.
template <class Table>
__device__ bool find_in_home(const Table& /*table*/, const typename Table::Tag& /*tag*/,
                             Lookup<typename Table::ValueType>& /*lookup*/) {
  return false;
}

template <class Table, class Step>
__global__ __launch_bounds__(kStepThreads) void sparse_find_kernel(const Table table, std::size_t count,
                                                                   const Step step) {
  constexpr std::uint32_t kFewHits = 10;
  gpu::await_earlier_kernels();
  bool filters = true;
  for (std::size_t index = gpu::thread_index(); index - gpu::lane_index() < count;
       index += gpu::thread_count()) {
    const auto key = load_constant<Caching::once>(step.keys + smaller(index, count - 1));
    Lookup<typename Table::ValueType> lookup{};
    const bool is_settled =
        filters ? !step.view.may_contain(key) : find_in_home(table, table.tag_of(key), lookup);
    if (!is_settled) lookup = step.view.find(key);
    if (index < count) step.answer(index, lookup);
    filters = count_bits(gpu::lanes_where(lookup.found)) < kFewHits;
  }
}

template <class Table, class Step>
void find_in_sparse_map(Gpu on, const Table& table, std::size_t count, const Step& step) {
  constexpr std::size_t kBlocksEach = 64;
  const std::size_t blocks =
      smaller(divide_up<std::size_t>(count, kStepThreads), kBlocksEach * gpu::multiprocessor_count());
  gpu::launch<gpu::Start::early>("find keys", sparse_find_kernel<Table, Step>,
                                 {static_cast<std::uint32_t>(blocks), kStepThreads}, on.stream, table, count,
                                 step);
}
#endif

inline namespace VOXHOOD_COMPILED {

/// As find_each, for a map's view.
template <class Table, class View, class Key, class Answer, class AnswerOf>
void find_in_map(const Context& context, const Table& table, const View& view, std::span<const Key> keys,
                 std::span<Answer> answers, AnswerOf answer_of) {
  // Such a table's buckets fill two sectors: one access.
  const bool is_large_and_sparse =
      table.is_sparse && table.shape.bucket_slots > sector_slots(sizeof(typename Table::Slot));
  if (!is_large_and_sparse || keys.empty()) return find_each(context, view, keys, answers, answer_of);
  check_lookups(context, keys, answers);
  const FindStep<View, Key, Answer, AnswerOf> step{view, keys.data(), answers.data(), answer_of};
  on_backend(context, [&](auto on) { find_in_sparse_map(on, table, keys.size(), step); });
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
