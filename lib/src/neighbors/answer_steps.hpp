// What a batch can make of each query's neighbours.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "neighbors/batch.hpp"
#include "neighbors/list_appender.hpp"
#include "voxhood/attributes.hpp"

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

/// Finds the k nearest, kKept at a time. That many fit in a GPU thread's registers.
template <std::uint32_t kKept>
struct FindNearestStep {
  static constexpr std::uint32_t kResidentBlocks = 0;

  NeighborBatch batch;
  std::uint32_t k;
  std::uint32_t* points;
  float* squared_distances;  ///< May be null.

  VOXHOOD_HD void operator()(std::size_t turn) const {
    const NeighborQuery query = batch.query(turn);
    Key lowest_wanted = 0;
    for (std::size_t done = 0; done < k; done += kKept) {
      Key kept[kKept];
      VOXHOOD_UNROLL
      for (Key& key : kept) key = kNone;
      if (lowest_wanted < kNone) keep_nearest(query, lowest_wanted, kept);
      VOXHOOD_UNROLL
      for (std::uint32_t next = 0; next < kKept; ++next) {
        if (done + next < k) store(query.row * k + done + next, kept[next]);
      }
      lowest_wanted = kept[kKept - 1] + 1;
    }
  }

 private:
  /// The bits of a squared distance, which order as it does, above the point's name.
  using Key = std::uint64_t;
  static constexpr Key kNone = Key{0x7f800000} << 32 | kNoId;

  VOXHOOD_HD void keep_nearest(const NeighborQuery& query, Key lowest_wanted, Key (&kept)[kKept]) const {
    query.for_each_rank([&](std::uint32_t rank, PeriodicImage image) {
      const float squared = squared_length(query.walk.offset(rank, image));
      const Key key = Key{bits_of(squared)} << 32 | batch.name_of(rank);
      if (key >= lowest_wanted && key < kept[kKept - 1]) insert(key, kept);
    });
  }

  /// Each element is chosen on its own, which takes no branch and no index that is only known at run time.
  VOXHOOD_HD static void insert(Key key, Key (&kept)[kKept]) {
    VOXHOOD_UNROLL
    for (std::uint32_t next = kKept - 1; next > 0; --next) {
      kept[next] = key < kept[next - 1] ? kept[next - 1] : smaller(key, kept[next]);
    }
    kept[0] = smaller(key, kept[0]);
  }

  VOXHOOD_HD void store(std::size_t index, Key key) const {
    points[index] = static_cast<std::uint32_t>(key);
    const auto bits = static_cast<std::uint32_t>(key >> 32);
    if (squared_distances != nullptr) memcpy(squared_distances + index, &bits, sizeof bits);
  }
};

}  // namespace voxhood::detail
