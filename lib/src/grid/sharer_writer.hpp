// Fills a grid's sharers, once its table and its instance ids are complete. For portable sources.
#pragma once

#include <cstdint>

#include "grid/grid_access.hpp"
#include "table/spilling_set.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

class SharerWriter {
 public:
  /// Enqueues the emptying of the block. The spill is that of the build which just ended.
  SharerWriter(const Context& context, Grid& grid, Spill& spill)
      : block_(GridAccess::sharers(grid)),
        shape_(sharers_for(grid.capacity())),
        entries_(reinterpret_cast<Sharer*>(block_ + 1), 2 * shape_.chains, &spill),
        spill_(&spill),
        table_(GridAccess::header(grid)),
        ids_(GridAccess::channels(grid).instance_ids),
        status_(GridAccess::status(grid)) {
    context.fill(block_, 0, shape_.bytes());
  }

  /// Notes that an instance meets some voxels of a brick. Those that are not set, or have its id, need no
  /// entry. Any number of threads may add at once.
  VOXHOOD_HD void add(BrickKey key, std::uint64_t cells, std::uint32_t id) const {
    const IndexedBrick brick = indexed_brick(table_, key);
    std::uint64_t shared = 0;
    for_each_cell(id != kNoId ? cells & brick.mask : 0, [&](std::uint32_t cell) {
      if (ids_[brick.index_of(cell)] != id) shared |= std::uint64_t{1} << cell;
    });
    if (shared == 0) return;
    const auto [entry, is_new] = entries_.claim(std::uint64_t{brick.first_index + 1} << 32 | id);
    if (entry == nullptr) return;
    atomic_or(entry->cells, shared);
    if (!is_new) return;
    atomic_add(block_->count, 1U);
    entry->brick = key.order();
    auto* const heads = reinterpret_cast<std::uint32_t*>(entries_.slots() + shape_.slots);
    entry->next = atomic_exchange(heads[scale_hash(hash_in(entry->brick), shape_.chains)],
                                  static_cast<std::uint32_t>(entry - entries_.slots()) + 1);
  }

  /// The last step, for one thread. If not all sharers fit, none counts, so that every run has one result.
  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    if (status_->overflowed) return;
    const bool has_spilled = spill_->happened != 0;
    std::uint64_t count = block_->count;
    if (has_spilled) {
      count =
          larger<std::uint64_t>(count + spill_->bricks.upper_estimate(), std::uint64_t{2} * shape_.chains);
    }
    const auto needed =
        static_cast<std::uint32_t>(smaller<std::uint64_t>(capacity_for_sharers(count), kMaxCapacity));
    status_->needed_capacity = larger(status_->needed_capacity, needed);
    status_->lacks_shared_ids = count > shape_.chains;
    if (count > 0 && count <= shape_.chains) *block_ = {shape_.chains, shape_.slots, block_->count};
  }

 private:
  Sharers* block_;
  Sharers shape_;
  SpillingSet<Sharer> entries_;
  Spill* spill_;
  const TableHeader* table_;
  const std::uint32_t* ids_;
  BuildStatus* status_;
};

}  // namespace voxhood::detail
