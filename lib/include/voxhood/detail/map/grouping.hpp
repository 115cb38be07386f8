// Brings a batch's pairs into groups by the top bits of their hashes, with a stable sort.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/sort.hpp"
#include "voxhood/detail/map/batch.hpp"

#ifdef __CUDACC__
#include "voxhood/detail/map/small_grouping.cuh"
#endif

namespace voxhood::detail {

/// Scratch memory that only the grouping uses. `sort` may overlap the groups' spare pairs.
template <class Table>
struct GroupingScratch {
  std::uint32_t* hashes;
  Payload<Table>* payloads;  ///< Null if the batch's values serve.
  void* sort;
};

template <class Table, class Reduce>
struct HashStep {
  MapBatch<Table, Reduce> batch;
  GroupingScratch<Table> scratch;

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (index == 0) batch.begin();
    if (scratch.payloads == nullptr) {
      scratch.hashes[index] = batch.table.hash(batch.keys[index]);
    } else {
      const auto at = static_cast<std::uint32_t>(index);
      HashedPairs<Table>{scratch.hashes, scratch.payloads}.set(at, batch.pair_at(at));
    }
  }
};

template <class Table>
struct GroupStartStep {
  HashGroups<Table> groups;
  std::uint32_t count;

  VOXHOOD_HD void operator()(std::size_t group) const {
    groups.starts[group] = partition_point(count, [&, this](std::uint32_t index) {
      return groups.group_of(groups.pairs.hashes[index]) < group;
    });
  }
};

template <class Table, class Reduce>
const Payload<Table>* payloads_to_sort([[maybe_unused]] const MapBatch<Table, Reduce>& batch,
                                       const GroupingScratch<Table>& scratch) {
  if constexpr (Table::kStoresHashes) {
    if (scratch.payloads == nullptr) return batch.values;
  }
  return scratch.payloads;
}

/// The CPU sorts by all bits of the hash.
template <class On, class Table, class Reduce>
void group_by_radix_sort(On on, const MapBatch<Table, Reduce>& batch, const HashGroups<Table>& groups,
                         const GroupingScratch<Table>& scratch) {
  for_each(on, batch.count, HashStep<Table, Reduce>{batch, scratch});
  const SortJob<Payload<Table>> sort{scratch.hashes,      payloads_to_sort(batch, scratch),
                                     groups.pairs.hashes, groups.pairs.payloads,
                                     batch.count,         32 - groups.bits};
  sort_pairs(on, sort, scratch.sort);
  for_each(on, groups.count() + 1, GroupStartStep<Table>{groups, batch.count});
}

// form_groups needs grouping_bytes of `sort` scratch. A batch must not be empty.

template <class Table>
std::size_t grouping_bytes(Cpu on, std::uint32_t count) {
  return sort_bytes<Payload<Table>>(on, count);
}

template <class Table, class Reduce>
void form_groups(Cpu on, const MapBatch<Table, Reduce>& batch, const HashGroups<Table>& groups,
                 const GroupingScratch<Table>& scratch) {
  group_by_radix_sort(on, batch, groups, scratch);
}

#ifdef __CUDACC__
/// Never less for more pairs, so that a scratch serves all smaller batches.
template <class Table>
std::size_t grouping_bytes(Gpu on, std::uint32_t count) {
  return HashGroups<Table>::bits_for(count) <= gpu::kMaxSmallGroupBits
             ? 0
             : sort_bytes<Payload<Table>>(on, count);
}

template <class Table, class Reduce>
void form_groups(Gpu on, const MapBatch<Table, Reduce>& batch, const HashGroups<Table>& groups,
                 const GroupingScratch<Table>& scratch) {
  if (groups.bits <= gpu::kMaxSmallGroupBits) {
    gpu::form_small_groups(on.stream, batch, groups, scratch.hashes);
  } else {
    group_by_radix_sort(on, batch, groups, scratch);
  }
}
#endif

}  // namespace voxhood::detail
