// What the host decides about a batch, from its size alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "voxhood/detail/map/plan.hpp"
#include "voxhood/detail/map/unsorted_steps.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {

inline constexpr std::size_t kMaxSortedPairs = (std::size_t{1} << 31) - 1;

/// What the scratch memory of a sorted batch depends on, besides the table.
struct BatchShape {
  std::uint32_t pairs;
  bool erases = false;

  /// How many of the map's entries it has space for. An insert or an erase needs that to repack the table.
  std::uint32_t residents = 0;
};

inline std::uint32_t check_build_size(std::size_t keys) {
  if (keys > kMaxSortedPairs) {
    throw Error("a build takes fewer than 2^31 keys, not " + std::to_string(keys) + "; insert the others");
  }
  return static_cast<std::uint32_t>(keys);
}

/// The host does not know the map's size, so it assumes a full map.
template <class Table>
BatchShape shape_of_update(Backend backend, const Table& table, std::size_t keys, bool erases) {
  const bool may_repack =
      is_repack_faster(backend, static_cast<float>(keys), static_cast<float>(table.capacity),
                       static_cast<float>(table.shape.buckets * table.shape.bucket_slots));
  return {static_cast<std::uint32_t>(keys), erases, may_repack ? table.capacity : 0};
}

/// A small batch is done, key by key, before a sort would be.
template <class Table>
bool is_worth_sorting(Backend backend, const Table& table, std::size_t keys) {
  constexpr std::size_t kFewKeys = 8;
  constexpr std::size_t kManyKeys = 16384;
  if (keys > kMaxSortedPairs) return false;
  if (keys >= kManyKeys) return true;
  // Near load 1, even a few keys shift much of the table.
  const bool is_tight = table.capacity > 0.97 * table.shape.buckets * table.shape.bucket_slots;
  if (backend == Backend::cpu || is_tight) {
    return (keys > kFewKeys || is_tight) && shape_of_update(backend, table, keys, false).residents > 0;
  }
  return keys > kFewKeys * teams_for(backend, keys, table.slot_count);
}

}  // namespace voxhood::detail
