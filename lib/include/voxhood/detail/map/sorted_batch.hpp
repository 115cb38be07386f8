// The order of a sorted batch's steps, and how they divide its scratch memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/detail/exec/allocation.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"
#include "voxhood/detail/map/batch_shape.hpp"
#include "voxhood/detail/map/group_reduce.hpp"
#include "voxhood/detail/map/grouping.hpp"
#include "voxhood/detail/map/repack.hpp"
#include "voxhood/detail/map/shift_steps.hpp"

namespace voxhood::detail {

inline namespace VOXHOOD_COMPILED {

template <class Table>
class SortedBatch {
 public:
  /// With null `scratch`, it only computes how much scratch memory it needs.
  SortedBatch(const Context& context, const Table& table, BatchShape shape, std::byte* scratch = nullptr)
      : table_(table), shape_(shape), teams_(teams_for(context.backend(), shape.pairs, table.slot_count)) {
    constexpr std::size_t kSortAlignment = 256;
    ScratchLayout layout(scratch, kSortAlignment);
    const auto take_pairs = [](ScratchLayout& from, std::size_t count) {
      return HashedPairs<Table>{from.take<std::uint32_t>(count), from.take<Payload<Table>>(count)};
    };
    list_ = {{}, layout.take<BatchState>(1), shape.pairs};
    HashGroups<Table>& groups = list_.groups;
    groups.bits = HashGroups<Table>::bits_for(shape.pairs);
    groups.starts = layout.take<std::uint32_t>(groups.count() + 1);
    groups.ranks = layout.take<std::uint32_t>(groups.count() + 1);
    groups.part_sizes = layout.take<std::uint32_t>(shape.pairs / groups.kPartPairs);
    groups.pairs = take_pairs(layout, shape.pairs);
    grouping_.hashes = layout.take<std::uint32_t>(shape.pairs + 1);
    grouping_.payloads = layout.take<Payload<Table>>(Table::kStoresHashes && !shape.erases ? 0 : shape.pairs);
    stops_ = layout.take<std::uint32_t>(std::size_t{2} * teams_);
    resident_counts_ = layout.take<std::uint32_t>(ResidentStep<Table>::stretches_of(table) + 1);
    const std::uint32_t tiles = RepackJob<Table>::tiles_of(table);
    tile_starts_ = layout.take<TileStart>(tiles + 1);
    on_backend(context, [&, this](auto backend) {
      tile_states_ = layout.take<std::byte>(tile_state_bytes(backend, tiles));
      // The sort has ended before the spare pairs are used.
      ScratchLayout with_sort = layout;
      grouping_.sort = with_sort.take<std::byte>(grouping_bytes<Table>(backend, shape.pairs));
      groups.spare = take_pairs(layout, larger(shape.pairs, shape.residents));
      scratch_bytes_ = larger(layout.bytes(), with_sort.bytes());
    });
  }

  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }
  [[nodiscard]] const BatchState* state() const { return list_.state; }

  /// There must be a pair. `values` is null for an erase, and `rejected` may be empty.
  template <class Reduce>
  void enqueue(const Context& context, BatchPurpose purpose, const Reduce& reduce, const Table::KeyType* keys,
               const Table::ValueType* values, std::span<std::uint8_t> rejected) const {
    const MapBatch<Table, Reduce> batch{table_, reduce, keys, values, shape_.pairs, purpose, list_.state};
    on_backend(context, [&, this](auto on) {
      form_groups(on, batch, list_.groups, grouping_);
      reduce_groups(on, batch, list_.groups);
      short_scan(on, PlanJob<Table>{table_, list_.groups.ranks, list_.groups.count(), list_.state, purpose,
                                    shape_.residents > 0, context.backend()});
      if (purpose == BatchPurpose::count_absent || purpose == BatchPurpose::count_distinct) return;
      for_each(on, shape_.pairs, CloseHolesStep<Table>{list_});
      if (purpose == BatchPurpose::build) {
        repack(on, repack_job(RepackSources::both));
        // Only if that has failed.
        for_each_team(on, teams_, shift_step</*kLocks=*/true>(nullptr, nullptr));
      } else {
        if (shape_.residents > 0) merge_by_repacking(on);
        merge_by_shifting(on);
      }
      if (purpose != BatchPurpose::erase) {
        for_each(on, shape_.pairs,
                 RejectionStep<Table>{table_, keys, rejected.empty() ? nullptr : rejected.data(),
                                      shape_.pairs, list_.state});
      }
    });
  }

  /// Fills the table with the entries in the slots of another, and waits. Its state must be the other's, and
  /// the shape must have just those residents and no pairs. Returns false if the entries crowd.
  [[nodiscard]] bool takes_entries(const Context& context, const Table& other) const {
    BatchState state{};
    state.residents = shape_.residents;
    state.route = BatchRoute::repack;
    context.copy_and_wait(list_.state, &state, sizeof state);
    const Allocation counts(context, ResidentStep<Table>::stretches_of(other) + 1, sizeof(std::uint32_t));
    on_backend(context, [&, this](auto on) {
      copy_residents(on, ResidentStep<Table>{other, list_, /*erases=*/false, counts.data<std::uint32_t>()});
      repack(on, repack_job(RepackSources::both));
    });
    context.copy_and_wait(&state, list_.state, sizeof state);
    return state.is_crowded == 0;
  }

 private:
  template <class On>
  void merge_by_repacking(On on) const {
    if (shape_.erases) for_each(on, shape_.pairs, EmptyListedSlotsStep<Table>{table_, list_});
    copy_residents(on, ResidentStep<Table>{table_, list_, shape_.erases, resident_counts_});
    repack(on, repack_job(shape_.erases ? RepackSources::residents : RepackSources::both));
    if (!shape_.erases) repack(on, repack_job(RepackSources::residents_if_crowded));
  }

  template <class On>
  void merge_by_shifting(On on) const {
    for_each_team(on, teams_, shift_step</*kLocks=*/false>(nullptr, stops_));
    for_each_team(on, teams_, shift_step</*kLocks=*/false>(stops_, stops_ + teams_));
    for_each_team(on, teams_, shift_step</*kLocks=*/true>(stops_ + teams_, nullptr));
  }

  [[nodiscard]] RepackJob<Table> repack_job(RepackSources sources) const {
    return {table_, list_, sources, tile_starts_, tile_states_};
  }

  template <bool kLocks>
  [[nodiscard]] ShiftStep<Table, kLocks> shift_step(const std::uint32_t* resumes,
                                                    std::uint32_t* stops) const {
    return {table_, list_, shape_.erases, teams_, resumes, stops};
  }

  Table table_;
  BatchShape shape_;
  std::uint32_t teams_;
  KeyList<Table> list_{};
  GroupingScratch<Table> grouping_{};
  std::uint32_t* stops_ = nullptr;
  std::uint32_t* resident_counts_ = nullptr;
  TileStart* tile_starts_ = nullptr;
  std::byte* tile_states_ = nullptr;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
