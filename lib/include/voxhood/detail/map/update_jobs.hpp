// Batches of inserts and erases.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/detail/map/updater.hpp"

namespace voxhood::detail {

/// The keys of a batch that one team takes.
struct Share {
  std::size_t first;
  std::size_t end;
  std::size_t step;

  /// Calls edit(index, key). Keys are read two turns early, so that their slots can be fetched one turn
  /// early.
  template <class Key, class Updater, class Edit>
  VOXHOOD_HD void for_each(const Key* keys, const Updater& updater, Edit edit) const {
    if (first >= end) return;
    const auto key_at = [&](std::size_t index) { return keys[smaller(index, end - 1)]; };
    Key key = key_at(first);
    Key next = key_at(first + step);
    for (std::size_t index = first; index < end; index += step) {
      const Key after_next = key_at(index + 2 * step);
      updater.prefetch_for(next);
      edit(index, key);
      key = next;
      next = after_next;
    }
  }
};

enum class InsertScope : std::uint8_t {
  all,
  still_rejected,     ///< Only the keys whose flag is set.
  if_packing_failed,  ///< All keys or none.
};

template <class Table, class Reduce>
struct InsertJob {
  /// A crowded key costs a long probe, and all such keys queue at the same locks. After this many, the rest
  /// of a team's keys are rejected untried.
  static constexpr std::uint64_t kMaxCrowded = 1024;

  Table table;
  Reduce reduce;
  const Table::KeyType* keys;
  const Table::ValueType* values;
  std::uint8_t* rejected;  ///< May be null.
  std::size_t count;
  InsertScope scope;

  template <class Team>
  VOXHOOD_HD void run(Share share) const {
    MapState& state = *table.state;
    if (scope == InsertScope::if_packing_failed && state.packing_failed == 0) return;
    // If any team sees capacity for the entire batch, the batch fits for all teams.
    Updater<Table, Team> updater(
        table, Team::first_where(atomic_load(state.size) + count > table.capacity) == Team::kSize);
    std::uint64_t rejections = 0;
    bool gave_up = false;
    share.for_each(keys, updater, [&](std::size_t index, const Table::KeyType& key) {
      if (scope == InsertScope::still_rejected && rejected[index] == 0) return;
      const InsertResult result = gave_up ? InsertResult::full : updater.insert(key, values[index], reduce);
      if (result == InsertResult::crowded) {
        gave_up = Team::first_where(Team::rank() == 0 &&
                                    atomic_add(state.crowded, std::uint64_t{1}) >= kMaxCrowded) == 0;
      }
      const bool is_rejected = result == InsertResult::full || result == InsertResult::crowded;
      rejections += is_rejected ? 1 : 0;
      if (rejected != nullptr && Team::rank() == 0) rejected[index] = is_rejected ? 1 : 0;
    });
    updater.flush_count();
    if (rejections > 0 && Team::rank() == 0) atomic_add(state.rejected, rejections);
  }
};

template <class Table>
struct EraseJob {
  Table table;
  const Table::KeyType* keys;
  std::size_t count;

  template <class Team>
  VOXHOOD_HD void run(Share share) const {
    Updater<Table, Team> updater(table, /*defers_count=*/true);
    share.for_each(keys, updater,
                   [&](std::size_t /*index*/, const Table::KeyType& key) { updater.erase(key); });
    updater.flush_count();
  }
};

template <class Job>
void run_updates(Cpu /*cpu*/, const Job& job) {
  parallel_chunks(job.count, 1024,
                  [&](std::size_t begin, std::size_t end) { job.template run<Solo>({begin, end, 1}); });
}

#ifdef __CUDACC__
inline constexpr std::uint32_t kUpdateThreads = 256;
inline constexpr std::uint32_t kUpdateBlocksPerMultiprocessor = 5;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
inline constexpr std::uint32_t kResidentUpdateBlocks = 4;  // An sm_75 multiprocessor holds no more.
#else
inline constexpr std::uint32_t kResidentUpdateBlocks = kUpdateBlocksPerMultiprocessor;
#endif

template <class Job>
__global__ __launch_bounds__(kUpdateThreads, kResidentUpdateBlocks) void update_kernel(const Job job) {
  job.template run<Warp>({gpu::thread_index() / Warp::kSize, job.count, gpu::thread_count() / Warp::kSize});
}

template <class Job>
void run_updates(Gpu on, const Job& job) {
  // More teams than locks would only queue.
  const std::size_t teams = smaller<std::size_t>(job.count, job.table.slot_count / kSlotsPerLock + 1);
  const auto blocks = static_cast<std::uint32_t>(
      smaller<std::size_t>(divide_up<std::size_t>(teams * Warp::kSize, kUpdateThreads),
                           std::size_t{kUpdateBlocksPerMultiprocessor} * gpu::multiprocessor_count()));
  gpu::launch("update the map", update_kernel<Job>, {blocks, kUpdateThreads}, on.stream, job);
}
#endif

inline namespace VOXHOOD_COMPILED {

template <class Job>
void run_updates(const Context& context, const Job& job) {
  if (job.count > 0) on_backend(context, [&](auto backend) { run_updates(backend, job); });
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
