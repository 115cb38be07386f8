// Fills a map from scratch: hash, sort by hash, pack. If the keys exceed the capacity or crowd together, it
// leaves the map empty with MapState::packing_failed set, for them to be inserted one by one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/scratch_layout.hpp"
#include "voxhood/detail/map/hash_sort.hpp"
#include "voxhood/detail/map/layout.hpp"
#include "voxhood/detail/map/sorted_packer.hpp"
#include "voxhood/detail/table/pack.hpp"

namespace voxhood::detail {

template <class Table>
struct HashStep {
  Table table;
  const Table::KeyType* keys;
  const Table::ValueType* values;
  std::uint32_t* hashes;
  Table::Slot* slots;  ///< Unused if the table stores hashes.

  VOXHOOD_HD void operator()(std::size_t index) const {
    hashes[index] = table.hash(keys[index]);
    if constexpr (!Table::kStoresHashes) slots[index] = {keys[index], values[index]};
  }
};

template <class Table>
struct JudgeStep {
  Table table;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    MapState& state = *table.state;
    state.packed_entries += state.has_aside;
    if (state.packed_entries > table.capacity) state.packing_failed = 1;
    if (state.packing_failed == 0) {
      state.size = state.packed_entries;
    } else {
      state.packed_end = 0;
      table.clear_aside();
    }
  }
};

/// Empties the slots after the last entry; after a failure, that is all of them.
template <class Table>
struct EmptyRestStep {
  Table table;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table.slot_count - table.state->packed_end; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    table.slots[table.state->packed_end + index] = {};
    if (table.state->packing_failed != 0 && index < table.shape.buckets) table.guide[index] = 0;
  }
};

template <class Packer>
void find_tile_starts(Cpu /*cpu*/, const Packer& packer) {
  parallel_for(packer.tiles + 1, 256,
               [&](std::size_t tile) { packer.find_tile_start(static_cast<std::uint32_t>(tile)); });
}

#ifdef __CUDACC__
template <class Packer>
__global__ void start_tiles_kernel(const Packer packer, gpu::TileStates tile_states) {
  gpu::await_earlier_kernels();
  tile_states.InitializeStatus(static_cast<int>(packer.tiles));
  if (gpu::thread_index() <= packer.tiles) packer.find_tile_start(gpu::thread_index());
}

template <class Packer>
void find_tile_starts(Gpu on, const Packer& packer) {
  constexpr std::uint32_t kThreads = 64;
  gpu::launch<gpu::Start::early>("find the tiles", start_tiles_kernel<Packer>,
                                 {packer.tiles / kThreads + 1, kThreads}, on.stream, packer,
                                 gpu::tile_states_of(packer));
}
#endif

inline namespace VOXHOOD_COMPILED {

template <class Table>
class BulkBuild {
 public:
  /// With null `scratch`, it only computes how much scratch memory it needs.
  BulkBuild(const Context& context, const Table& table, std::size_t count, std::byte* scratch = nullptr)
      : table_(table),
        count_(checked_count(count)),
        tiles_(
            divide_up(table.shape.buckets, smaller(kTileSlots / table.shape.bucket_slots, kMaxTileBuckets))),
        layout_(scratch, kSortAlignment),
        hashes_(layout_.take<std::uint32_t>(count)),
        sorted_hashes_(layout_.take<std::uint32_t>(count)),
        slots_(layout_.take<typename Table::Slot>(Table::kStoresHashes ? 0 : count)),
        sorted_(layout_.take<Payload<Table>>(count)),
        tile_starts_(layout_.take<std::uint32_t>(tiles_ + 1)) {
    on_backend(context, [&](auto backend) {
      tile_states_ = layout_.take<std::byte>(tile_state_bytes(backend, tiles_));
      sort_scratch_ = layout_.take<std::byte>(hash_sort_bytes<Payload<Table>>(backend, count_));
    });
  }

  [[nodiscard]] std::size_t scratch_bytes() const { return layout_.bytes(); }

  template <class Reduce>
  void enqueue(const Context& context, const Table::KeyType* keys, const Table::ValueType* values,
               const Reduce& reduce) const {
    SortJob<Payload<Table>> sort{hashes_, nullptr, sorted_hashes_, sorted_, count_};
    if constexpr (Table::kStoresHashes) {
      sort.values = values;
    } else {
      sort.values = slots_;
    }
    const SortedPacker<Table, Reduce> packer{table_, reduce,       sorted_hashes_, sorted_,
                                             count_, tile_starts_, tile_states_,   tiles_};

    context.fill(table_.state, 0, sizeof(MapState));
    for_each(context, count_, HashStep<Table>{table_, keys, values, hashes_, slots_});
    on_backend(context, [&](auto backend) {
      sort_by_hash(backend, sort, sort_scratch_);
      find_tile_starts(backend, packer);
      pack(backend, packer);
    });
    for_each(context, 1, JudgeStep<Table>{table_});
    for_each(context, table_.slot_count, EmptyRestStep<Table>{table_});
  }

 private:
  static constexpr std::uint32_t kTileSlots = 2048;
  static constexpr std::size_t kSortAlignment = 256;

  static std::uint32_t checked_count(std::size_t keys) {
    if (keys >= MapLayout::kMaxSlots) {
      throw Error("a build takes fewer than 2^31 keys, not " + std::to_string(keys) + "; insert the others");
    }
    return static_cast<std::uint32_t>(keys);
  }

  Table table_;
  std::uint32_t count_;
  std::uint32_t tiles_;
  ScratchLayout layout_;
  std::uint32_t* hashes_;
  std::uint32_t* sorted_hashes_;
  Table::Slot* slots_;
  Payload<Table>* sorted_;
  std::uint32_t* tile_starts_;
  std::byte* tile_states_ = nullptr;
  std::byte* sort_scratch_ = nullptr;
};

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
