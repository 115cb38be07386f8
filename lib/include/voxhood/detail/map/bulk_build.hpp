// Fills a map from scratch: hash, sort by hash, pack. If the keys exceed the capacity or crowd together, it
// leaves the map empty with MapState::packing_failed set, for them to be inserted one by one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/map/hash_sort.hpp"
#include "voxhood/detail/map/layout.hpp"
#include "voxhood/detail/map/sorted_packer.hpp"
#include "voxhood/detail/pack_on_host.hpp"

#ifdef __CUDACC__
#include "voxhood/detail/pack_on_gpu.cuh"
#endif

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

inline namespace VOXHOOD_COMPILED {

#ifdef __CUDACC__
template <class Packer>
__global__ void start_tiles_kernel(const Packer packer, gpu::TileStates tile_states) {
  gpu::await_earlier_kernels();
  tile_states.InitializeStatus(static_cast<int>(packer.tiles));
  if (gpu::thread_index() <= packer.tiles) packer.find_tile_start(gpu::thread_index());
}
#endif

template <class Table>
class BulkBuild {
 public:
  BulkBuild(Device& device, const Table& table, std::uint32_t count)
      : device_(&device),
        table_(table),
        count_(count),
        tiles_(
            divide_up(table.shape.buckets, smaller(kTileSlots / table.shape.bucket_slots, kMostTileBuckets))),
        hashes_(take(count * sizeof(std::uint32_t))),
        sorted_hashes_(take(count * sizeof(std::uint32_t))),
        payloads_(take(Table::kStoresHashes ? 0 : count * sizeof(Payload<Table>))),
        sorted_payloads_(take(count * sizeof(Payload<Table>))),
        tile_starts_(take((tiles_ + 1) * sizeof(std::uint32_t))),
        tile_states_(take(tile_state_bytes())),
        sort_room_(take(hash_sort_bytes<Payload<Table>>(device, count))) {}

  [[nodiscard]] std::size_t scratch_bytes() const { return bytes_; }

  template <class Reduce>
  void enqueue(const Table::KeyType* keys, const Table::ValueType* values, const Reduce& reduce,
               std::byte* scratch, Stream stream) const {
    const auto words = [&](std::size_t offset) { return reinterpret_cast<std::uint32_t*>(scratch + offset); };
    auto* const slots = reinterpret_cast<Table::Slot*>(scratch + payloads_);
    auto* const sorted = reinterpret_cast<Payload<Table>*>(scratch + sorted_payloads_);
    SortJob<Payload<Table>> sort{words(hashes_), nullptr, words(sorted_hashes_), sorted, count_};
    if constexpr (Table::kStoresHashes) {
      sort.values = values;
    } else {
      sort.values = slots;
    }

    device_->fill(table_.state, 0, sizeof(MapState), stream);
    for_each(*device_, count_, HashStep<Table>{table_, keys, values, words(hashes_), slots}, stream);
    sort_by_hash(*device_, sort, scratch + sort_room_, stream);
    pack(SortedPacker<Table, Reduce>{table_, reduce, sort.sorted_keys, sorted, count_, words(tile_starts_),
                                     scratch + tile_states_, tiles_},
         stream);
    for_each(*device_, 1, JudgeStep<Table>{table_}, stream);
    for_each(*device_, table_.slot_count, EmptyRestStep<Table>{table_}, stream);
  }

 private:
  static constexpr std::uint32_t kTileSlots = 2048;

  /// Sets a part of the scratch memory aside, and returns its offset.
  std::size_t take(std::size_t bytes) {
    const std::size_t offset = bytes_;
    bytes_ += divide_up<std::size_t>(bytes, 256) * 256;
    return offset;
  }

  [[nodiscard]] std::size_t tile_state_bytes() const {
#ifdef __CUDACC__
    if (device_->backend() == Backend::cuda) return gpu::tile_state_bytes(tiles_);
#endif
    return host_tile_state_bytes(tiles_);
  }

  template <class Packer>
  void pack(const Packer& packer, [[maybe_unused]] Stream stream) const {
#ifdef __CUDACC__
    if (device_->backend() == Backend::cuda) {
      constexpr std::uint32_t kThreads = 64;
      gpu::launch<gpu::Start::early>("find the tiles", start_tiles_kernel<Packer>,
                                     {tiles_ / kThreads + 1, kThreads}, stream, packer,
                                     gpu::tile_states_of(packer));
      gpu::pack_on_gpu(packer, stream);
      return;
    }
#endif
    for_each_on_host(tiles_ + 1, 256,
                     [&](std::size_t tile) { packer.find_tile_start(static_cast<std::uint32_t>(tile)); });
    pack_on_host(packer);
  }

  Device* device_;
  Table table_;
  std::uint32_t count_;
  std::uint32_t tiles_;
  std::size_t bytes_ = 0;

  // Offsets into the scratch memory.
  std::size_t hashes_;
  std::size_t sorted_hashes_;
  std::size_t payloads_;
  std::size_t sorted_payloads_;
  std::size_t tile_starts_;
  std::size_t tile_states_;
  std::size_t sort_room_;
};

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
