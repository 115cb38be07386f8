// Builds the lists that a ListView reads, in one of two ways.
//
// Count, scan, fill: clear the starts, call count for each id, call scan_lists, and call add for each id.
// A list's order then depends on the threads.
//
// Sort: sort_by_owner gives the ids 0, 1, 2... ordered by owner, and each list ascending.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/context.hpp"
#include "voxhood/detail/layers/list_view.hpp"

namespace voxhood::detail {

/// The owner of an id that is in no list. Such ids sort last.
inline constexpr std::uint32_t kNoOwner = ~0U;

/// Ids in the order of their owners.
struct SortedIds {
  const std::uint32_t* owners;
  const std::uint32_t* ids;
  std::uint32_t count;

  [[nodiscard]] VOXHOOD_HD bool starts_list(std::uint32_t position) const {
    return position == 0 || owners[position - 1] != owners[position];
  }

  /// Where the list that holds a position ends. Most are short, so the search doubles its steps.
  [[nodiscard]] VOXHOOD_HD std::uint32_t end_of_list(std::uint32_t position) const {
    const std::uint32_t owner = owners[position];
    std::uint32_t step = 1;
    for (; step < count - position && owners[position + step] == owner; step *= 2) position += step;
    return position + partition_point(smaller(step, count - position), [&](std::uint32_t offset) {
             return owners[position + offset] == owner;
           });
  }
};

/// Any number of threads may call these at once.
struct ListWriter {
  std::uint32_t* starts;
  std::uint32_t* ids;

  VOXHOOD_HD void count(std::uint32_t owner) const { atomic_add(starts[owner + 1], 1U); }

  /// The scan writes each list's start into the word for its end, and each add advances that word towards the
  /// end.
  VOXHOOD_HD void add(std::uint32_t owner, std::uint32_t id) const {
    ids[atomic_add(starts[owner + 1], 1U)] = id;
  }

  [[nodiscard]] VOXHOOD_HD ListView view() const { return {starts, ids}; }
};

std::size_t scan_lists_bytes(const Context& context, std::uint32_t owners);
void scan_lists(const Context& context, ListWriter lists, std::uint32_t owners, std::span<std::byte> scratch);

/// Element i of `owners` is the owner of id i. The sorted ids go to `ids`, and their owners stay in
/// `scratch`.
std::size_t sort_by_owner_bytes(const Context& context, std::size_t count);
SortedIds sort_by_owner(const Context& context, std::span<const std::uint32_t> owners, std::uint32_t* ids,
                        std::byte* scratch);

}  // namespace voxhood::detail
