// A concurrent union-find. `link_of(member)` is a word that holds zero for a set's root, and otherwise 1 + a
// member that is nearer to the root.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"

namespace voxhood::detail {

template <class LinkOf>
VOXHOOD_HD std::uint32_t find_root(std::uint32_t member, LinkOf link_of) {
  while (true) {
    const std::uint32_t link = atomic_load(link_of(member));
    if (link == 0) return member;
    const std::uint32_t next = atomic_load(link_of(link - 1));
    if (next == 0) return link - 1;
    atomic_swap_if(link_of(member), link, next);
    member = next - 1;
  }
}

/// Of the two roots, the one that `is_before` the other remains the root.
template <class LinkOf, class IsBefore>
VOXHOOD_HD void join_sets(std::uint32_t a, std::uint32_t b, LinkOf link_of, IsBefore is_before) {
  while (true) {
    a = find_root(a, link_of);
    b = find_root(b, link_of);
    if (a == b) return;
    const bool keeps_a = is_before(a, b);
    if (atomic_swap_if(link_of(keeps_a ? b : a), 0, (keeps_a ? a : b) + 1) == 0) return;
  }
}

/// The lower root remains.
template <class LinkOf>
VOXHOOD_HD void join_sets(std::uint32_t a, std::uint32_t b, LinkOf link_of) {
  join_sets(a, b, link_of, [](std::uint32_t first, std::uint32_t second) { return first < second; });
}

}  // namespace voxhood::detail
