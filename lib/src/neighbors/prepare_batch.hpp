// From a caller's queries to a batch that steps can answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "exec/buffers.hpp"
#include "exec/scan_sizes.hpp"
#include "grid/location_input.hpp"
#include "neighbors/batch.hpp"
#include "neighbors/checks.hpp"
#include "voxhood/neighbor_finder.hpp"

namespace voxhood::detail {

inline void check_queries(const NeighborSearch& search, const NeighborQueries& queries) {
  if (!queries.positions) {
    if (!queries.groups.empty()) throw Error("the queries have groups but no positions");
    return;
  }
  if (queries.skips_self) {
    throw Error("skips_self is for the search's own points, but the queries have positions");
  }
  if (queries.groups.empty() && search.has_groups() && queries.positions->size() > 0) {
    throw Error("the search has groups, so the positions need them too; see NeighborQueries::groups");
  }
  if (queries.groups.empty()) return;
  if (!search.has_groups()) throw Error("the queries have groups, but the search was built without them");
  check_group_count(queries.groups.size(), queries.positions->size(), "positions");
}

inline std::size_t query_count(const NeighborSearch& search, const NeighborQueries& queries) {
  return queries.positions ? queries.positions->size() : search.size();
}

/// The batch is not sorted yet. Throws unless the queries suit the search, and the back end can read them.
inline NeighborBatch checked_neighbor_batch(const Context& context, const NeighborSearch& search,
                                            const NeighborQueries& queries) {
  check_queries(search, queries);
  const Locations positions = locations_of({}, queries.positions.value_or(PointSpan{}));
  const std::uint32_t* const groups = queries.groups.empty() ? nullptr : queries.groups.data();
  if (positions.array.count > 0) context.require_reachable(positions.array.first, "the array of queries");
  if (groups != nullptr) context.require_reachable(groups, "the array of groups");
  const NeighborView view = search.view();
  return {.search = sorted_points_of(view),
          .count = query_count(search, queries),
          .is_of_own_points = !queries.positions,
          .names_ranks = queries.numbering == Numbering::sorted,
          .skips_self = queries.skips_self,
          .queries = {positions, groups},
          .order = nullptr};
}

/// Queries in the back end's memory, for the length of a blocking call.
class StagedQueries {
 public:
  StagedQueries(const Context& context, const NeighborSearch& search, const NeighborQueries& queries)
      : queries_(checked(context, search, queries)),
        positions_(context, array_of(queries.positions.value_or(PointSpan{})), "the array of positions"),
        groups_(context, queries.groups, "the array of groups") {
    if (queries.positions) queries_.positions = points_in(positions_.get());
    queries_.groups = groups_.get();
  }

  [[nodiscard]] const NeighborQueries& get() const { return queries_; }

 private:
  static NeighborQueries checked(const Context& context, const NeighborSearch& search,
                                 const NeighborQueries& queries) {
    check_queries(search, queries);
    context.wait_to("make a blocking query (use the _async form)");
    return queries;
  }

  NeighborQueries queries_;
  StagedArray positions_;
  Staged<std::uint32_t> groups_;
};

/// A finder's scratch memory, divided for one batch.
class BatchScratch {
 public:
  /// Fewer queries than this take less time unsorted than a sort's launches do.
  static constexpr std::size_t kFewestSorted = 1 << 15;
  static constexpr std::size_t kMostSorted = std::size_t{1} << 31;

  BatchScratch(const Context& context, const NeighborSearch& search, std::size_t queries, bool has_positions,
               ScratchLayout& layout)
      : scan_(layout.take_bytes(scan_sizes_bytes(context, queries + 1))) {
    if (!has_positions || queries < kFewestSorted || queries > kMostSorted) return;
    sort_.emplace(context, queries, ring_for(search.size()), layout);
    sorted_keys_ = layout.take<std::uint32_t>(queries);
    order_ = layout.take<std::uint32_t>(queries);
  }

  /// Grows the block if needed.
  static BatchScratch in(Buffer<std::byte>& block, const Context& context, const NeighborSearch& search,
                         std::size_t queries, bool has_positions) {
    return divide_scratch(context, block, [&](ScratchLayout& layout) {
      return BatchScratch(context, search, queries, has_positions, layout);
    });
  }

  /// Enqueues the sort of a batch's queries, if they need one.
  [[nodiscard]] NeighborBatch sorted(const Context& context, NeighborBatch batch) const {
    if (!sort_) return batch;
    for_each(context, batch.count, BucketQueryStep{batch.search.space, batch.queries, *sort_});
    sort_->enqueue(context, sorted_keys_, order_);
    batch.order = order_;
    return batch;
  }

  [[nodiscard]] std::span<std::byte> for_scan() const { return scan_; }

 private:
  std::span<std::byte> scan_;
  std::optional<BucketSort> sort_;
  std::uint32_t* sorted_keys_ = nullptr;
  std::uint32_t* order_ = nullptr;
};

}  // namespace voxhood::detail
