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

/// The same while no thread joins sets. Any link that a member has had then leads to its root, so the threads
/// need not queue for the latest value of the root that they share.
template <class LinkOf>
VOXHOOD_HD std::uint32_t find_settled_root(std::uint32_t member, LinkOf link_of) {
  while (true) {
    const std::uint32_t link = atomic_load_stale(link_of(member));
    if (link == 0) return member;
    const std::uint32_t next = atomic_load_stale(link_of(link - 1));
    if (next == 0) return link - 1;
    atomic_store(link_of(member), next);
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

/// A root is its own parent.
template <class LinkOf>
VOXHOOD_HD std::uint32_t parent_of(std::uint32_t member, LinkOf link_of) {
  const std::uint32_t link = atomic_load(link_of(member));
  return link != 0 ? link - 1 : member;
}

/// The lower root remains. This is Rem's algorithm (Patwary et al. 2010): it climbs from whichever member has
/// the higher parent, and stops where the paths meet, which is seldom at the root that all threads share.
template <class LinkOf>
VOXHOOD_HD void join_sets(std::uint32_t a, std::uint32_t b, LinkOf link_of) {
  struct Path {
    std::uint32_t member;
    std::uint32_t parent;
  };
  Path high{a, parent_of(a, link_of)};
  Path low{b, parent_of(b, link_of)};
  while (high.parent != low.parent) {
    if (high.parent < low.parent) {
      const Path other = high;
      high = low;
      low = other;
    }
    if (high.parent == high.member) {
      const std::uint32_t link = atomic_swap_if(link_of(high.member), 0, low.parent + 1);
      if (link == 0) return;
      high.parent = link - 1;
    } else {
      const std::uint32_t above = parent_of(high.parent, link_of);
      if (above != high.parent) atomic_swap_if(link_of(high.member), high.parent + 1, above + 1);
      high = {high.parent, above};
    }
  }
}

}  // namespace voxhood::detail
