// A batch of neighbour queries, and the order in which the threads take them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "neighbors/bucket_sort.hpp"
#include "voxhood/detail/neighbors/neighbor_walk.hpp"

namespace voxhood::detail {

struct NeighborQuery {
  NeighborWalk walk;
  std::size_t row;             ///< Where its answer goes.
  std::uint32_t skipped_rank;  ///< NeighborBatch::kNoRank if it skips none.

  /// Calls visit(NeighborRun).
  template <class Visit>
  VOXHOOD_HD void for_each_run(Visit visit) const {
    walk.for_each_run([&](NeighborRun run) {
      if (const std::uint32_t bit = run.last - skipped_rank; bit < 32) run.mask &= ~(1U << bit);
      visit(run);
      return true;
    });
  }

  /// Calls visit(rank, PeriodicImage).
  template <class Visit>
  VOXHOOD_HD void for_each_rank(Visit visit) const {
    for_each_run([&](const NeighborRun& run) {
      static_cast<void>(run.for_each_rank([&](std::uint32_t rank) {
        visit(rank, run.image);
        return true;
      }));
    });
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t count() const {
    std::uint32_t found = 0;
    for_each_run([&](const NeighborRun& run) { found += count_bits(run.mask); });
    return found;
  }
};

struct NeighborBatch {
  /// A rank that no run comes within 32 of.
  static constexpr std::uint32_t kNoRank = 3U << 30;

  SortedPoints search;
  std::size_t count;
  bool is_of_own_points;
  bool names_ranks;
  bool skips_self;
  GroupedPoints queries;

  /// The query of each turn. If it is null, as many queries as points are taken in the points' order, since
  /// they most likely are those points.
  const std::uint32_t* order;

  [[nodiscard]] VOXHOOD_HD NeighborQuery query(std::size_t turn) const {
    const SearchHeader header = load_constant(search.header);
    // This may be false for the search's own points too, in a graph that is replayed after another build.
    const bool matches_points = header.count == count;
    const auto rank = static_cast<std::uint32_t>(turn);
    std::size_t row = turn;
    QueryCenter center;
    if (!is_of_own_points) {
      if (order != nullptr) {
        row = order[turn];
      } else if (matches_points) {
        row = search.number_at(rank);
      }
      if (queries.positions.has_floats()) {
        center = search.center_at(queries.positions.element<float>(row), queries.group(row), header);
      } else {
        center = search.center_at(queries.positions.position<double>(row), queries.group(row), header);
      }
    } else if (matches_points) {
      row = name_of(rank);
      center = search.center_of_rank(rank, header);
    }
    return {{search, header, center}, row, skips_self ? rank : kNoRank};
  }

  /// What the answers call the point of this rank.
  [[nodiscard]] VOXHOOD_HD std::uint32_t name_of(std::uint32_t rank) const {
    return names_ranks ? rank : search.number_at(rank);
  }
};

/// Gives each query its bucket.
struct BucketQueryStep {
  NeighborSpace space;
  GroupedPoints queries;
  BucketSort sort;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto number = static_cast<std::uint32_t>(index);
    SlicePoint slice{};
    if (!queries.positions.has_floats() ||
        !space.find_plain_slice(queries.positions.element<float>(number), slice)) {
      const Double3 position = space.placed(queries.positions.point(number), /*keeps_doubles=*/true);
      if (!space.has_bucket(position)) {
        sort.put_anywhere(number);
        return;
      }
      slice = space.slice_of(space.from_origin(position));
    }
    sort.put(number, slice.bucket(queries.group(number), sort.ring()));
  }
};

}  // namespace voxhood::detail
