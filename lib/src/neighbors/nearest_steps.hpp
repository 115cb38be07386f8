// Finds each query's k nearest neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "neighbors/batch.hpp"
#include "voxhood/attributes.hpp"

namespace voxhood::detail {

/// The bits of a squared distance, which order as it does, above the point's name.
using NearnessKey = std::uint64_t;

struct NearestNeighborJob {
  static constexpr std::uint32_t kResidentBlocks = 0;
  static constexpr NearnessKey kNone = NearnessKey{0x7f800000} << 32 | kNoId;

  NeighborBatch batch;
  std::uint32_t k;
  std::uint32_t* points;
  float* squared_distances;  ///< May be null.

  [[nodiscard]] VOXHOOD_HD NearnessKey key_of(const NeighborQuery& query, std::uint32_t rank,
                                              PeriodicImage image) const {
    return NearnessKey{with_same_bits<std::uint32_t>(squared_length(query.walk.offset(rank, image)))} << 32 |
           batch.name_of(rank);
  }

  VOXHOOD_HD void store(std::size_t index, NearnessKey key) const {
    points[index] = static_cast<std::uint32_t>(key);
    const auto bits = static_cast<std::uint32_t>(key >> 32);
    if (squared_distances != nullptr) memcpy(squared_distances + index, &bits, sizeof bits);
  }
};

/// Finds kKept in each pass over the neighbours. That many fit in a GPU thread's registers.
template <std::uint32_t kKept>
struct FewNearestStep : NearestNeighborJob {
  VOXHOOD_HD void operator()(std::size_t turn) const {
    const NeighborQuery query = batch.query(turn);
    NearnessKey lowest_wanted = 0;
    for (std::size_t done = 0; done < k; done += kKept) {
      NearnessKey kept[kKept];
      VOXHOOD_UNROLL
      for (NearnessKey& key : kept) key = kNone;
      if (lowest_wanted < kNone) keep_nearest(query, lowest_wanted, kept);
      VOXHOOD_UNROLL
      for (std::uint32_t next = 0; next < kKept; ++next) {
        if (done + next < k) store(query.row * k + done + next, kept[next]);
      }
      lowest_wanted = kept[kKept - 1] + 1;
    }
  }

 private:
  VOXHOOD_HD void keep_nearest(const NeighborQuery& query, NearnessKey lowest_wanted,
                               NearnessKey (&kept)[kKept]) const {
    query.for_each_rank([&](std::uint32_t rank, PeriodicImage image) {
      const NearnessKey key = key_of(query, rank, image);
      if (key >= lowest_wanted && key < kept[kKept - 1]) insert(key, kept);
    });
  }

  /// Each element is chosen on its own, which takes no branch and no index that is only known at run time.
  VOXHOOD_HD static void insert(NearnessKey key, NearnessKey (&kept)[kKept]) {
    VOXHOOD_UNROLL
    for (std::uint32_t next = kKept - 1; next > 0; --next) {
      kept[next] = key < kept[next - 1] ? kept[next - 1] : smaller(key, kept[next]);
    }
    kept[0] = smaller(key, kept[0]);
  }
};

/// Takes one pass for any k. The query's row of the answer holds a heap of ranks, the farthest on top.
struct ManyNearestStep : NearestNeighborJob {
  VOXHOOD_HD void operator()(std::size_t turn) const {
    const NeighborQuery query = batch.query(turn);
    const std::size_t first = query.row * k;
    std::uint32_t* const heap = points + first;
    std::uint32_t size = 0;
    query.for_each_rank([&](std::uint32_t rank, PeriodicImage /*image*/) {
      if (size < k) {
        heap[size++] = rank;
        if (size == k) make_heap(query, heap, size);
      } else if (key_at(query, rank) < key_at(query, heap[0])) {
        sift_down(query, heap, size, 0, rank);
      }
    });
    if (size < k) make_heap(query, heap, size);
    for (std::uint32_t unused = size; unused < k; ++unused) store(first + unused, kNone);
    while (size > 0) {
      const NearnessKey farthest = key_at(query, heap[0]);
      --size;
      sift_down(query, heap, size, 0, heap[size]);
      store(first + size, farthest);
    }
  }

 private:
  [[nodiscard]] VOXHOOD_HD NearnessKey key_at(const NeighborQuery& query, std::uint32_t rank) const {
    return key_of(query, rank, query.walk.image_near(rank));
  }

  VOXHOOD_HD void make_heap(const NeighborQuery& query, std::uint32_t* heap, std::uint32_t size) const {
    for (std::uint32_t parent = size / 2; parent-- > 0;) sift_down(query, heap, size, parent, heap[parent]);
  }

  /// Puts a rank at `place`, or as far below as it belongs.
  VOXHOOD_HD void sift_down(const NeighborQuery& query, std::uint32_t* heap, std::uint32_t size,
                            std::uint32_t place, std::uint32_t rank) const {
    const NearnessKey key = key_at(query, rank);
    while (place < size / 2) {
      const std::uint32_t left = 2 * place + 1;
      const NearnessKey left_key = key_at(query, heap[left]);
      const NearnessKey right_key = left + 1 < size ? key_at(query, heap[left + 1]) : 0;
      if (larger(left_key, right_key) <= key) break;
      const std::uint32_t child = right_key > left_key ? left + 1 : left;
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = rank;
  }
};

}  // namespace voxhood::detail
