// Counts and lists each query's neighbours.
#pragma once

#include <cstddef>
#include <cstdint>

#include "neighbors/batch.hpp"
#include "neighbors/list_appender.hpp"

namespace voxhood::detail {

template <class Count>
struct CountNeighborsStep {
  NeighborBatch batch;
  Count* counts;

  VOXHOOD_HD void operator()(std::size_t turn) const {
    const NeighborQuery query = batch.query(turn);
    counts[query.row] = query.count();
  }
};

/// Writes a query's neighbours to a list, and returns how many it has.
VOXHOOD_HD inline std::uint32_t write_neighbors(const NeighborBatch& batch, const NeighborQuery& query,
                                                std::uint32_t* list, std::size_t capacity) {
  ListAppender appender(list, capacity);
  query.for_each_rank(
      [&](std::uint32_t rank, PeriodicImage /*image*/) { appender.add(batch.name_of(rank)); });
  return appender.finish();
}

/// Fills rows of one length.
struct FillRowsStep {
  NeighborBatch batch;
  std::uint32_t* counts;
  std::uint32_t* points;
  std::size_t length;

  VOXHOOD_HD void operator()(std::size_t turn) const {
    const NeighborQuery query = batch.query(turn);
    counts[query.row] = write_neighbors(batch, query, points + query.row * length, length);
  }
};

/// Fills packed lists, and cuts them off at the capacity.
struct FillListsStep {
  NeighborBatch batch;
  std::size_t* starts;
  std::uint32_t* points;
  std::size_t capacity;
  std::uint64_t* needed;

  /// It takes one turn more than there are queries, for the end of the last list.
  VOXHOOD_HD void operator()(std::size_t turn) const {
    if (turn == batch.count) {
      *needed = starts[turn];
      starts[turn] = smaller(starts[turn], capacity);
      return;
    }
    const NeighborQuery query = batch.query(turn);
    const std::size_t start = starts[query.row];
    if (start < capacity) {
      write_neighbors(batch, query, points + start, capacity - start);
    } else {
      starts[query.row] = capacity;
    }
  }
};

}  // namespace voxhood::detail
